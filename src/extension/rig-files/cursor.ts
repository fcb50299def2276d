const FENCE = /^---\s*$/;
const KEY = /^([\w-]+)\s*:/;
/** What comes before a value: its key or its dash, and an opening quote. */
const BEFORE_VALUE = /^(?:[\w-]+\s*:|\s*-)\s+["']?/;
const BEFORE_LAST_ITEM = /^.*[,[]\s*["']?/;

/** What is being typed in a frontmatter. `start` is the column where it begins. */
export type Slot =
  | { type: 'key'; start: number; present: string[] }
  | { type: 'value'; start: number; key: string; isQuoted: boolean };

/** Goes by lines, because YAML that is half typed does not parse. */
export function slotAt(lines: string[], line: number, column: number): Slot | undefined {
  const opening = lines.findIndex((each) => each.trim() !== '');
  const closing = lines.findIndex((each, index) => index > opening && FENCE.test(each));
  const end = closing === -1 ? lines.length : closing;
  if (!FENCE.test(lines[opening]?.trim() ?? '') || line <= opening || line >= end) {
    return undefined;
  }
  const text = lines[line] ?? '';
  const typed = text.slice(0, column);
  if (/^(\w[\w-]*)?$/.test(typed)) {
    const present = keysIn(lines.slice(opening, end));
    return KEY.test(text) ? undefined : { type: 'key', start: 0, present };
  }
  const key = keysIn(lines.slice(opening, line + 1)).at(-1);
  const before = (key === 'tools' && BEFORE_LAST_ITEM.exec(typed)) || BEFORE_VALUE.exec(typed);
  return key !== undefined && before
    ? { type: 'value', start: before[0].length, key, isQuoted: /["']$/.test(before[0]) }
    : undefined;
}

function keysIn(lines: string[]): string[] {
  return lines.flatMap((line) => KEY.exec(line)?.[1] ?? []);
}
