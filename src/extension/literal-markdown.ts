/** Markdown that shows just this text. `appendText` would leave a web address to become a link. */
export function literalMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
