import { pickText } from './pick-text';

/** Markdown that shows just this text. `appendText` would leave a web address to become a link. */
export function literalMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** The same for Markdown that has theme icons, in which `$(name)` would become one. */
export function literalAmongIcons(text: string): string {
  return literalMarkdown(pickText(text));
}
