import { foldAll } from '../../ledger/folds/fold';
import type { Frontier } from '../../ledger/folds/frontier';
import { positionOf, type Position } from '../../ledger/folds/order';
import { rowsOf } from '../../ledger/folds/transcript';
import { turnFold, type TurnState } from '../../ledger/folds/turn';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import { checkpointNamed } from './checkpoints';
import type { Point } from './commands';

export interface Destination {
  /** The last record that stays. */
  to: Position;
  /** The turn that begins just after it, if the point was given by that. */
  turn?: TurnState;
}

/** Finds the record that a point of a conversation stands for. */
export async function locate(
  store: Store,
  scope: string,
  { rewinds }: Frontier,
  point: Point,
): Promise<Destination> {
  if ('checkpoint' in point) {
    return { to: (await checkpointNamed(store, scope, point.checkpoint)).at };
  }
  if ('before' in point) {
    return beforeRow(store, scope, point.before);
  }
  const rewind = rewinds.find(({ target }) => target.artifact === point.bringBack);
  if (!rewind) {
    throw new Error(`This conversation has no rewind "${point.bringBack}".`);
  }
  return { to: rewind.patch.from };
}

async function beforeRow(store: Store, scope: string, id: string): Promise<Destination> {
  const records = await readAll(store, { channel: scope, artifacts: [id] });
  const row = rowsOf(records).find((each) => each.id === id);
  if (!row) {
    throw new Error(`This conversation has no message "${id}".`);
  }
  // A message is recorded ahead of the prompt that gives it its place, and goes back with that.
  const earlier = await store.query({
    channel: scope,
    before: row.position,
    newestFirst: true,
    limit: records.length + 1,
  });
  const last = earlier.find(({ target }) => target.artifact !== id);
  if (!last) {
    throw new Error('Nothing comes before that message.');
  }
  return { to: positionOf(last), turn: foldAll(turnFold, records) };
}
