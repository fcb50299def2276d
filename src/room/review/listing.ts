import { turnOfCall } from '../../ledger/artifacts';
import type { ChangedFile } from '../../ledger/files/patches';
import { understand } from '../../ledger/record';
import type { RoomParts } from '../parts';
import type { Subject } from './commands';
import { agentOfScope, filesOf, nameOfAgent, readTurn, workOf } from './subject';
import type { ChangedTurn, ChangeList, ListedFile } from './views';

const MOST_CALLS = 1000;
const MOST_TURNS = 50;

export async function listChanges(room: RoomParts, subject: Subject): Promise<ChangeList> {
  // As a task, so that it follows the capture whose news may have prompted it.
  const { author, topic, edits } = await room.files.use(() => workOf(room, subject));
  const files = [...edits]
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([path, own]): ListedFile[] => {
      const net = netOf(own);
      return net ? [{ ...net, path, file: room.files.checkouts.fileOf(path) }] : [];
    });
  return { author, topic, files };
}

export async function listChangedTurns(room: RoomParts): Promise<ChangedTurn[]> {
  const { store, home } = room.ledger;
  await room.ledger.flush();
  const query = { verbs: ['workspace.changed'], home, newestFirst: true, limit: MOST_CALLS };
  const turns = new Map<string, { time: number; paths: Set<string> }>();
  for (const record of (await store.query(query)).flatMap((entry) => understand(entry) ?? [])) {
    const turn = turnOfCall(record.target.artifact);
    const found = turns.get(turn) ?? { time: record.time, paths: new Set() };
    filesOf(record).forEach(({ path }) => found.paths.add(path));
    turns.set(turn, found);
  }
  return Promise.all(
    [...turns].slice(0, MOST_TURNS).map(async ([turn, { time, paths }]) => {
      const { scope, text } = await readTurn(room, turn);
      const author = nameOfAgent(room, agentOfScope(room, scope));
      return { turn, author, prompt: text, time, fileCount: paths.size };
    }),
  );
}

function netOf(edits: ChangedFile[]): Omit<ListedFile, 'path' | 'file'> | undefined {
  const first = edits[0];
  const last = edits.at(-1);
  const isUncertain = edits.some((edit) => edit.isUncertain);
  if (first?.change === 'created') {
    return last?.change === 'deleted'
      ? undefined
      : { change: 'created', movedFrom: first.movedFrom, isUncertain };
  }
  return last?.change === 'deleted'
    ? { change: 'deleted', movedTo: last.movedTo, isUncertain }
    : { change: 'modified', isUncertain };
}
