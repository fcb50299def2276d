import { compare, positionOf, type Position } from '../../ledger/folds/order';
import type { Interaction } from '../../ledger/record';

/** Before every record: all that was read of the ledger may be out of date. */
export const BEGINNING: Position = { time: -Number.MAX_VALUE, hash: '' };

/** The earliest place at which the ledger differs, now that it has these records. */
export function changedSince(records: Interaction[]): Position {
  const [first] = records.toSorted(compare);
  return first ? positionOf(first) : BEGINNING;
}
