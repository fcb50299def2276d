import { originsOf } from './line-diff';
import type { Line } from './parts';

/** A hunk, or a difference that is not recorded yet. */
export interface Replacement {
  removes: Line[];
  adds: string[];
}

/** One of the lines that a replacement adds. */
export interface Addition {
  replacement: Replacement;
  index: number;
}

/** What formatters add, drop and exchange. */
const LAYOUT = /[\s'"`;,(){}]/g;

/** The line among `earlier` that has the same text as the added one, and is most likely it. */
export function sameLineAmong(earlier: Line[], { replacement, index }: Addition): Line | undefined {
  const texts = earlier.map(({ text }) => withoutEnding(text));
  const adds = replacement.adds.map(withoutEnding);
  const origins = originsOf(texts, adds);
  const text = adds[index] ?? '';
  if (hasWords(text)) {
    return earlier[origins[index] ?? texts.indexOf(text)];
  }
  // A bracket or a blank line is like any other, so it needs the company of one that says more.
  const hasCompany = adds.some((each, at) => hasWords(each) && origins[at] !== undefined);
  return hasCompany ? earlier[origins[index] ?? -1] : undefined;
}

/** The line of which the added one is another layout, also where lines were split or joined. */
export function reformattedLineIn(all: Replacement[], addition: Addition): Line | undefined {
  const { replacement, index } = addition;
  const essence = essenceOf(replacement.adds[index] ?? '');
  const isSame = ({ text }: Line): boolean => hasWords(essence) && essenceOf(text) === essence;
  return (
    reflowedLineIn([replacement], addition) ??
    reflowedLineIn(all, addition) ??
    replacement.removes.find(isSame) ??
    all.flatMap(({ removes }) => removes).find(isSame)
  );
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

export function withoutEnding(line: string): string {
  return line.replace(/\r?\n$/, '');
}

/** If these change nothing but layout: the old line in which the added one's first word was. */
function reflowedLineIn(group: Replacement[], { replacement, index }: Addition): Line | undefined {
  const removed = group.flatMap(({ removes }) => removes);
  const before = essenceOf(removed.map(({ text }) => text).join(''));
  if (before === '' || before !== essenceOf(group.flatMap(({ adds }) => adds).join(''))) {
    return undefined;
  }
  const above = [
    ...group.slice(0, group.indexOf(replacement)).flatMap(({ adds }) => adds),
    ...replacement.adds.slice(0, index),
  ];
  // A line that is all layout, such as a closing bracket, belongs to what it follows.
  const own = essenceOf(replacement.adds[index] ?? '') === '' ? 0 : 1;
  let left = essenceOf(above.join('')).length + own;
  return removed.find(({ text }) => (left -= essenceOf(text).length) <= 0);
}

function essenceOf(text: string): string {
  return text.replace(LAYOUT, '');
}
