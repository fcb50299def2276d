import type { Patch } from '../../ledger/verbs';
import { keyOf, type Knot } from '../format/definitions';
import type { Change, Seen } from './seen';

/** A strand that has been looked at, and that a knot does not get. */
export interface Skip {
  /** Its key. */
  knot: string;
  file: string;
  why: Patch<'strand.skipped'>['why'];
}

export function skipsFor(knots: Knot[], file: string, why: Skip['why']): Skip[] {
  return knots.map((knot) => ({ knot: keyOf(knot), file, why }));
}

/** What was there before a knot that is new. */
export function olderThanKnots(changes: Change[], isKnown: (knot: Knot) => boolean): Skip[] {
  return changes.flatMap(({ file, look, knots }) => {
    const newcomers = knots.filter((knot) => !isKnown(knot));
    return look ? skipsFor(newcomers, file, 'older') : [];
  });
}

/** A knot that was broken when the rig started is not `watching`, and its neighbours use a change up. */
export function missedByBroken(changes: Change[], seen: Seen, watching: Knot[]): Skip[] {
  const keys = new Set(watching.map(keyOf));
  const broken = [...seen.knots].filter(([key]) => !keys.has(key));
  return changes.flatMap(({ file, knots }) =>
    broken
      .filter(([, folder]) => folder === knots[0]?.strandFolder)
      .map(([knot]): Skip => ({ knot, file, why: 'broken' })),
  );
}
