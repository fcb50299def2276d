import type { Disposable } from '../../common/emitter';
import { compare, positionOf, type Position } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import type { Interaction } from '../../ledger/record';

/** Before every record: all that was read of the ledger may be out of date. */
export const BEGINNING: Position = { time: -Number.MAX_VALUE, hash: '' };

/** Tells of each change the earliest place at which the ledger now differs. */
export function followChanges(ledger: Ledger, listener: (since: Position) => void): Disposable {
  const tell = (records: Interaction[]): void => listener(changedSince(records));
  const watches = [
    ledger.onDidAppend(tell),
    ledger.onDidImport(tell),
    ledger.members.onDidChange(() => listener(BEGINNING)),
    // A title or a name may be among them, and shows beside records of any age.
    ledger.erasures.onDidErase(() => listener(BEGINNING)),
  ];
  return { dispose: () => watches.forEach((watch) => watch.dispose()) };
}

function changedSince(records: Interaction[]): Position {
  const [first] = records.toSorted(compare);
  return first ? positionOf(first) : BEGINNING;
}
