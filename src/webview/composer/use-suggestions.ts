import { useEffect, useState } from 'react';
import { messageOf } from '../../common/errors';
import { errorStore } from '../state/panel';
import { suggest, type Sources, type Suggestion } from './suggestions';
import type { Trigger } from './syntax';

interface Found {
  sign: Trigger['sign'];
  query: string;
  options: Suggestion[];
  active: number;
}

interface Suggestions {
  /** Those for an earlier query stay until the new ones come, so that the list does not flicker. */
  options: Suggestion[];
  isCurrent: boolean;
  active: number;
  setActive: (active: number) => void;
}

export function useSuggestions(trigger: Trigger | undefined, sources: Sources): Suggestions {
  const [found, setFound] = useState<Found>();
  const { sign, query = '' } = trigger ?? {};

  useEffect(() => {
    if (!sign) {
      return;
    }
    let isWanted = true;
    suggest({ sign, query }, sources).then(
      (options) => {
        if (isWanted) {
          setFound((before) => {
            const isSame = before?.sign === sign && before.query === query;
            const active = isSame && before.active < options.length ? before.active : 0;
            return { sign, query, options, active };
          });
        }
      },
      (error: unknown) => errorStore.set(messageOf(error)),
    );
    return () => {
      isWanted = false;
    };
  }, [sign, query, sources]);

  if (found && found.sign !== sign) {
    setFound(undefined);
  }
  return {
    options: found?.options ?? [],
    isCurrent: found?.query === query,
    active: found?.active ?? 0,
    setActive: (active) => setFound((before) => before && { ...before, active }),
  };
}
