import { isRewound, markRewound } from './folds/frontier';
import { compare, type Position } from './folds/order';
import type { Row } from './folds/rows';
import { rowsOf } from './folds/transcript';
import { readWindow } from './pages';
import { readFrontier } from './read-frontier';
import { readAll, scan } from './reader';
import type { Entry, Interaction } from './record';
import type { Store } from './store';
import type { Verb } from './verbs';

/** These add to a row that has begun earlier, so a rewind can take them and leave the row. */
const SEQUELS: Verb[] = [
  'turn.said',
  'turn.planned',
  'tool.executed',
  'question.answered',
  'shell.attached',
];

/** The rows before a position that no rewind has taken, newest first and without their joins. */
export async function* liveRows(
  store: Store,
  scope: string,
  before?: Position,
): AsyncGenerator<Row> {
  const frontier = await readFrontier(store, scope);
  const belongs = await membershipIn(store, scope);
  const counts = (record: Interaction): boolean =>
    belongs(record) && (!SEQUELS.includes(record.verb) || !isRewound(frontier, record));
  let end = before;
  do {
    const { rows, next } = await readWindow(store, scope, end, counts);
    rows.sort((a, b) => compare(b.position, a.position));
    yield* markRewound(frontier, rows).filter((row) => !row.isRewound);
    end = next;
  } while (end);
}

/** Found from the beginning, so that a long conversation need not be read through. */
export async function firstLiveMessage(store: Store, scope: string): Promise<Row | undefined> {
  const frontier = await readFrontier(store, scope);
  const belongs = await membershipIn(store, scope);
  const verbs = ['turn.prompted', 'row.inherited'];
  for await (const entry of scan(store, { channel: scope, verbs })) {
    if (belongs(entry) && !isRewound(frontier, entry)) {
      const records = await readAll(store, { artifacts: [entry.target.artifact] });
      const rows = rowsOf(records.filter(belongs));
      const message = rows.find(({ kind }) => kind === 'message');
      if (message) {
        return message;
      }
    }
  }
  return undefined;
}

/** An import must not put words into a conversation that was had here, where its agent hears them. */
async function membershipIn(store: Store, scope: string): Promise<(entry: Entry) => boolean> {
  const openings = await readAll(store, { channel: scope, verbs: ['scope.opened'] });
  const isImported = openings.every(({ imported }) => imported);
  return ({ imported }) => isImported || !imported;
}
