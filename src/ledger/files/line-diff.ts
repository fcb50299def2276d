import { diffArrays } from 'diff';

/** The old lines from `from` up to `to` give way to the new ones from `newFrom` up to `newTo`. */
export interface Difference {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

/** Myers takes the square of this in time. Past it, all between the first and last change is one. */
const MOST_MOVES = 1500;

export function diffLines(old: string[], next: string[]): Difference[] {
  const shorter = Math.min(old.length, next.length);
  let start = 0;
  while (start < shorter && old[start] === next[start]) {
    start++;
  }
  let tail = 0;
  while (tail < shorter - start && old.at(-1 - tail) === next.at(-1 - tail)) {
    tail++;
  }
  const end: Match = [old.length - tail, next.length - tail];
  const matches = matchLines(old.slice(start, end[0]), next.slice(start, end[1])).map(
    ([index, newIndex]): Match => [start + index, start + newIndex],
  );

  const differences: Difference[] = [];
  let [from, newFrom] = [start, start];
  for (const [to, newTo] of [...matches, end]) {
    if (to > from || newTo > newFrom) {
      differences.push({ from, to, newFrom, newTo });
    }
    [from, newFrom] = [to + 1, newTo + 1];
  }
  return differences;
}

/** For each of the new lines, the index of the old line that it is, if any. */
export function originsOf(old: string[], next: string[]): (number | undefined)[] {
  const origins: (number | undefined)[] = [];
  let index = 0;
  for (const { to, newFrom, newTo } of diffLines(old, next)) {
    while (origins.length < newTo) {
      origins.push(origins.length < newFrom ? index++ : undefined);
    }
    index = to;
  }
  while (origins.length < next.length) {
    origins.push(index++);
  }
  return origins;
}

type Match = [index: number, newIndex: number];

/** A line that only one side has cannot match. Leaving those out makes a rewrite cheap to diff. */
function matchLines(old: string[], next: string[]): Match[] {
  const left = indexesAlsoIn(old, next);
  const right = indexesAlsoIn(next, old);
  const parts = diffArrays(left, right, {
    comparator: (index, newIndex) => old[index] === next[newIndex],
    maxEditLength: MOST_MOVES,
  });
  const matches: Match[] = [];
  let position = 0;
  for (const { added, removed, value } of parts ?? []) {
    if (!added && !removed) {
      value.forEach((newIndex, step) => matches.push([left[position + step] ?? 0, newIndex]));
    }
    position += added ? 0 : value.length;
  }
  return matches;
}

function indexesAlsoIn(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return [...lines.keys()].filter((index) => known.has(lines[index] ?? ''));
}
