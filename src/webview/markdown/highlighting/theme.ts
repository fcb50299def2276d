import { currentScope } from '../../rows/current-scope';
import { ask } from '../../state/host';
import { Store } from '../../state/store';
import type { Job, ThemeKind } from './job';

export interface EditorTheme {
  /** Its value in the setting `workbench.colorTheme`. */
  name: string;
  kind: ThemeKind;
}

/** The editor writes its theme on the page's body. */
export const themeStore = new Store(themeOfPage());

new MutationObserver(() => {
  const theme = themeOfPage();
  const { name, kind } = themeStore.get();
  if (theme.name !== name || theme.kind !== kind) {
    themeStore.set(theme);
  }
}).observe(document.body, { attributeFilter: ['data-vscode-theme-id', 'data-vscode-theme-kind'] });

const described = new WeakMap<EditorTheme, Promise<Job['theme']>>();

/** A webview is not told the colours of tokens, so the host reads them from the theme's file. */
export function withRules(theme: EditorTheme): Promise<Job['theme']> {
  const description =
    described.get(theme) ??
    ask({ type: 'readTheme', scope: currentScope(), name: theme.name }).then(
      ({ rules }) => ({ ...theme, rules }),
      () => theme,
    );
  described.set(theme, description);
  return description;
}

function themeOfPage(): EditorTheme {
  const { vscodeThemeId, vscodeThemeKind = 'vscode-dark' } = document.body.dataset;
  const kind = vscodeThemeKind.replace('vscode-', '') as ThemeKind;
  return { name: vscodeThemeId || kind, kind };
}
