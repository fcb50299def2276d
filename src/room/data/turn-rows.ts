import { foldAll } from '../../ledger/folds/fold';
import { compare } from '../../ledger/folds/order';
import { turnFold } from '../../ledger/folds/turn';
import { readPage } from '../../ledger/pages';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { DataResults } from './commands';

/** From the same pages as the transcript, so that a row is the same in both. */
export async function readTurnRows(store: Store, id: string): Promise<DataResults['turnRows']> {
  const turn = foldAll(turnFold, await readAll(store, { artifacts: [id] }));
  const start = turn?.prompt ?? turn?.message;
  if (!turn || !start) {
    return undefined;
  }
  // No hash sorts after "g", so this is just past the ending.
  const before = turn.end && { time: turn.end.time, hash: 'g' };
  const { rows } = await readPage(store, turn.scope, before, start);
  // Other messages may be queued while it runs. Its own rows are `turn:ID`, `call:ID/3` and so on.
  const key = keyOf(id);
  const own = rows.filter((row) => keyOf(row.id) === key && compare(row.position, start) >= 0);
  return { scope: turn.scope, rows: own };
}

function keyOf(artifact: string): string | undefined {
  return /:([^/]*)/.exec(artifact)?.[1];
}
