import { startTransition, useEffect, useState } from 'react';
import { Recent } from '../../../common/recent';
import { useStore } from '../../state/store';
import { highlight } from './highlighter';
import type { Token } from './job';
import { themeStore, withRules } from './theme';

export interface Highlighted {
  code: string;
  themeName: string;
  tokens: Token[];
}

/** A block that is scrolled past, or that grows faster than anyone reads, costs nothing. */
const REST_MS = 80;

const cache = new Recent<Highlighted>(300);

/** The latest result, which is for an earlier `code` until the present one is done. */
export function useHighlighting(code: string, label: string): Highlighted | undefined {
  const theme = useStore(themeStore);
  const [latest, setLatest] = useState<Highlighted>();
  // A fence may name a file, as in `src/app.ts` or `ts:src/app.ts`.
  const language = /[^.:/]*$/.exec(label.replace(/:\d.*/, ''))?.[0].toLowerCase() ?? '';
  const key = [theme.name, language, code].join('\n');

  useEffect(() => {
    if (language === '' || code === '' || cache.get(key)) {
      return undefined;
    }
    const abandoned = new AbortController();
    async function refresh(): Promise<void> {
      const tokens = await highlight(
        { code, language, theme: await withRules(theme) },
        abandoned.signal,
      );
      if (tokens) {
        const highlighted = { code, themeName: theme.name, tokens };
        cache.set(key, highlighted);
        startTransition(() => setLatest(highlighted));
      }
    }
    // After a failure the code stays plain.
    const timer = setTimeout(() => void refresh().catch(console.warn), REST_MS);
    return () => {
      clearTimeout(timer);
      abandoned.abort();
    };
  }, [code, language, theme, key]);

  // Plain code is readable in any theme, and another theme's colours may not be.
  return cache.get(key) ?? (latest?.themeName === theme.name ? latest : undefined);
}
