import { visibleText } from '../webview/shared/visible-text';

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const ZERO_WIDTH_SPACE = '\u200b';
const LEFT_TO_RIGHT_OVERRIDE = '\u202d';
const END_OF_OVERRIDE = '\u202c';
/** VS Code hides a toast that is too tall for the window. */
const LONGEST_QUOTE = 200;

/** Text that a notification shows as it is: in order, with nothing hidden and nothing to click. */
export function inertText(text: string): string {
  // VS Code makes a link of `[label](command:id)` and has no escape for it.
  const unlinked = visibleText(text).replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
  return RIGHT_TO_LEFT.test(unlinked)
    ? `${LEFT_TO_RIGHT_OVERRIDE}${unlinked}${END_OF_OVERRIDE}`
    : unlinked;
}

export function clipped(text: string): string {
  return text.length > LONGEST_QUOTE
    ? `${text.slice(0, LONGEST_QUOTE).replace(/\p{Surrogate}$/u, '')}…`
    : text;
}
