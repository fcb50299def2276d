import { isDeepStrictEqual } from 'node:util';
import { hasWords } from './counterpart';
import { regionOf, type Hunk, type Line, type Region } from './parts';

/** Each of `hunks` with each of `others` that it overlaps, without a look at every pair. */
export function overlapsBetween(hunks: Hunk[], others: Hunk[]): [Hunk, Hunk][] {
  const own = new Set(hunks);
  const reaches = (others.length > 0 ? [...hunks, ...others] : [])
    .map((hunk) => ({ hunk, ...reachOf(hunk) }))
    .sort((a, b) => a.from - b.from);
  const pairs: [Hunk, Hunk][] = [];
  let open: typeof reaches = [];
  for (const reach of reaches) {
    open = open.filter(({ to }) => to >= reach.from);
    for (const { hunk } of open) {
      if (own.has(hunk) !== own.has(reach.hunk) && overlap(hunk, reach.hunk)) {
        pairs.push([hunk, reach.hunk]);
      }
    }
    open.push(reach);
  }
  return pairs;
}

/**
 * Whether two hunks, neither of whose authors saw the other, are about the same lines. One that adds
 * lines right beside the other is not, unless that would give the file a line twice.
 */
export function overlap(a: Hunk, b: Hunk): boolean {
  if (a.between && b.between) {
    const isSameSpot = a.between[0] === b.between[0] || a.between[1] === b.between[1];
    return isSameSpot && (areTwins(a, b) || shareWords(a.adds, b.adds));
  }
  const [one, other] = [footprintOf(a), footprintOf(b)];
  if (one.from <= other.to && other.from <= one.to) {
    return true;
  }
  return (isBeside(a, b) || isBeside(b, a)) && shareWords(a.adds, b.adds);
}

/** Whether they make the very same change. */
export function areTwins(a: Hunk, b: Hunk): boolean {
  if (a.removes.length !== b.removes.length || a.adds.length !== b.adds.length) {
    return false;
  }
  const effectOf = ({ adds }: Hunk): unknown => adds.map(({ text, form }) => form ?? text);
  return (
    a.removes.every((line, index) => line === b.removes[index]) &&
    isDeepStrictEqual(effectOf(a), effectOf(b))
  );
}

function footprintOf(hunk: Hunk): Region {
  return regionOf([hunk.between ? hunk : { ...hunk, adds: [] }]);
}

/** Its footprint, and the lines around an insertion. */
function reachOf(hunk: Hunk): Region {
  const [above, below] = hunk.between ?? [];
  return above ? { from: above.place, to: below?.place ?? Infinity } : footprintOf(hunk);
}

function isBeside({ between }: Hunk, { removes }: Hunk): boolean {
  return between !== undefined && (between[0] === removes.at(-1) || between[1] === removes[0]);
}

function shareWords(lines: Line[], others: Line[]): boolean {
  const texts = new Set(others.map(({ text }) => text));
  return lines.some(({ text }) => texts.has(text) && hasWords(text));
}
