import { createHighlighterCoreSync, type ThemedToken, type ThemeRegistration } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { grammarFor } from './grammars';
import type { Job, ThemeKind, Token } from './job';

const STOCK_THEMES: Record<ThemeKind, () => Promise<{ default: ThemeRegistration }>> = {
  light: () => import('shiki/themes/light-plus.mjs'),
  dark: () => import('shiki/themes/dark-plus.mjs'),
  'high-contrast': () => import('shiki/themes/github-dark-high-contrast.mjs'),
  'high-contrast-light': () => import('shiki/themes/github-light-high-contrast.mjs'),
};

/** A grammar compiles during its first line, which on a busy machine outlasts the usual limit. */
const LIMITS = { tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 5000 };

const highlighter = createHighlighterCoreSync({
  themes: [],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

export async function tokenize({ code, language, theme }: Job): Promise<Token[]> {
  const grammar = grammarFor(language);
  if (!grammar) {
    return [{ text: code }];
  }
  await highlighter.loadLanguage(grammar.load);
  await loadTheme(theme);
  const options = { lang: grammar.name, theme: theme.name, ...LIMITS };
  const lines = highlighter.codeToTokensBase(code, options);
  return coloured(code, lines.flat(), highlighter.getTheme(theme.name).fg);
}

async function loadTheme({ name, kind, rules }: Job['theme']): Promise<void> {
  if (highlighter.getLoadedThemes().includes(name)) {
    return;
  }
  const theme = rules ? { settings: rules } : (await STOCK_THEMES[kind]()).default;
  await highlighter.loadTheme({ ...theme, name });
}

/** Joins neighbours of one colour, and the spaces between them, to keep the page's elements few. */
function coloured(code: string, themed: ThemedToken[], plainColor: string): Token[] {
  const tokens: Token[] = [];
  function append(text: string, color?: string): void {
    const last = tokens.at(-1);
    if (last && (last.color === color || text.trim() === '')) {
      last.text += text;
    } else {
      tokens.push({ text, color });
    }
  }

  let done = 0;
  for (const { content, offset, color } of themed) {
    append(code.slice(done, offset));
    append(content, color?.toLowerCase() === plainColor.toLowerCase() ? undefined : color);
    done = offset + content.length;
  }
  append(code.slice(done));
  return tokens;
}
