import type { Position } from './folds/order';

/** From one time to another, with both. */
export type Span = [first: number, last: number];

/** Sorts after every hash. */
const PAST_ALL_HASHES = 'g';

/** The same times, oldest first and with no two spans overlapping. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const [first, last] of spans.toSorted(([a], [b]) => a - b)) {
    const previous = joined.at(-1);
    if (previous && first <= previous[1]) {
      previous[1] = Math.max(previous[1], last);
    } else {
      joined.push([first, last]);
    }
  }
  return joined;
}

/** For reading backwards: `from`, or the end of the nearest span before it, if there is one. */
export function skipBack(joined: Span[], from: Position): Position | undefined {
  const [, last] = joined.findLast(([first]) => first <= from.time) ?? [];
  if (last === undefined) {
    return undefined;
  }
  return last < from.time ? { time: last, hash: PAST_ALL_HASHES } : from;
}
