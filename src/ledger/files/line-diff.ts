import { diffArrays } from 'diff';
import { anchorsOf, type Match } from './anchors';

/** The old lines from `from` up to `to` give way to the new ones from `newFrom` up to `newTo`. */
export interface Difference {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

/** Myers takes the square of this in time. Past it, the text is split at lines that are unique. */
const MOST_MOVES = 1500;
/** In a long text, a few changes are found sooner than its lines are hashed. */
const FEW_MOVES = 40;
const MANY_LINES = 500;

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
  const [left, right] = [old.slice(start, end[0]), next.slice(start, end[1])];
  const matches = shifted(matchLines(left, right) ?? matchByAnchors(left, right), [start, start]);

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

function matchByAnchors(old: string[], next: string[]): Match[] {
  const anchors = anchorsOf(old, next);
  const ends: Match[] = anchors.length > 0 ? [...anchors, [old.length, next.length]] : [];
  let start: Match = [0, 0];
  const matches = ends.flatMap((end) => {
    const inside = matchLines(old.slice(start[0], end[0]), next.slice(start[1], end[1]));
    const found = [...shifted(inside ?? [], start), end];
    start = [end[0] + 1, end[1] + 1];
    return found;
  });
  return matches.slice(0, -1);
}

function shifted(matches: Match[], [by, newBy]: Match): Match[] {
  return matches.map(([index, newIndex]) => [index + by, newIndex + newBy]);
}

/**
 * Undefined if that takes too long. A line that only one side has cannot match, and leaving those
 * out makes a rewrite cheap to diff.
 */
function matchLines(old: string[], next: string[]): Match[] | undefined {
  const isLong = old.length > MANY_LINES;
  return (
    (isLong ? myers(old, next, [[...old.keys()], [...next.keys()]], FEW_MOVES) : undefined) ??
    myers(old, next, [indexesAlsoIn(old, next), indexesAlsoIn(next, old)], MOST_MOVES)
  );
}

/** Among the lines with these indexes. */
function myers(
  old: string[],
  next: string[],
  [left, right]: [number[], number[]],
  mostMoves: number,
): Match[] | undefined {
  const parts = diffArrays(left, right, {
    comparator: (index, newIndex) => old[index] === next[newIndex],
    maxEditLength: mostMoves,
  });
  const matches: Match[] = [];
  let position = 0;
  for (const { added, removed, value } of parts ?? []) {
    if (!added && !removed) {
      value.forEach((newIndex, step) => matches.push([left[position + step] ?? 0, newIndex]));
    }
    position += added ? 0 : value.length;
  }
  return parts && matches;
}

function indexesAlsoIn(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return [...lines.keys()].filter((index) => known.has(lines[index] ?? ''));
}
