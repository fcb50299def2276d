import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { isRewound } from '../../ledger/folds/frontier';
import { compare, positionOf, type Position } from '../../ledger/folds/order';
import { turnFold } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { newestFirst } from '../../ledger/pages';
import { readFrontier, tipOf } from '../../ledger/read-frontier';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import { OWNER } from '../authors';
import type { CommandOf } from '../commands';
import type { Checkpoint } from './views';

const MOST_NAME_LENGTH = 80;

/** Newest first. */
export async function listCheckpoints(store: Store, scope: string): Promise<Checkpoint[]> {
  const named = await readAll(store, { channel: scope, verbs: ['frontier.checkpoint'] });
  if (named.length === 0) {
    return [];
  }
  const artifacts = [...new Set(named.map(({ target }) => target.artifact))];
  const turns = groupByArtifact(await readAll(store, { artifacts }));
  const frontier = await readFrontier(store, scope);
  return [...turns]
    .flatMap(([turn, records]) =>
      (foldAll(turnFold, records)?.checkpoints ?? []).map(({ patch, time }) => ({
        ...patch,
        turn,
        time,
        isRewound: isRewound(frontier, patch.at),
      })),
    )
    .sort((a, b) => compare(b.at, a.at) || b.time - a.time);
}

export async function checkpointNamed(
  store: Store,
  scope: string,
  name: string,
): Promise<Checkpoint> {
  const checkpoint = (await listCheckpoints(store, scope)).find((each) => each.name === name);
  if (!checkpoint) {
    throw new Error(`This conversation has no checkpoint "${name}".`);
  }
  return checkpoint;
}

export async function setCheckpoint(
  ledger: Ledger,
  { scope, name: typed, turn: chosen, place }: CommandOf<'checkpoint'>,
): Promise<void> {
  const { store } = ledger;
  const name = typed.trim().replace(/\s+/g, ' ');
  if (name === '' || name.length > MOST_NAME_LENGTH) {
    throw new Error(`A checkpoint’s name needs 1 to ${MOST_NAME_LENGTH} characters.`);
  }
  await ledger.flush();
  if ((await listCheckpoints(store, scope)).some((each) => each.name === name)) {
    throw new Error(`This conversation already has a checkpoint "${name}".`);
  }

  const latest = await lastEndedTurn(store, scope);
  const turn = chosen ?? latest;
  if (turn === undefined) {
    throw new Error('A checkpoint follows a turn, and none has ended here yet.');
  }
  const records = await readAll(store, { channel: scope, artifacts: [turn] });
  const end = foldAll(turnFold, records)?.end;
  if (!end || end.verb === 'message.dropped') {
    throw new Error(`This conversation has no turn "${turn}" that has ended.`);
  }
  // After the last turn it means "now", with whatever files have been rewound since.
  const isNow = turn === latest && !(await hasPromptAfter(store, scope, end));
  const at = isNow ? await tipOf(store, scope) : positionOf(end);
  await ledger.commit({
    author: OWNER,
    channel: scope,
    artifact: turn,
    verb: 'frontier.checkpoint',
    patch: { name, at, place },
    causes: records.slice(-1).map(({ hash }) => hash),
  });
}

export async function removeCheckpoint(
  ledger: Ledger,
  { scope, name }: CommandOf<'removeCheckpoint'>,
): Promise<void> {
  const { turn } = await checkpointNamed(ledger.store, scope, name);
  const latest = await ledger.store.query({ artifacts: [turn], newestFirst: true, limit: 1 });
  await ledger.commit({
    author: OWNER,
    channel: scope,
    artifact: turn,
    verb: 'frontier.unpinned',
    patch: { name },
    causes: latest.map(({ hash }) => hash),
  });
}

async function lastEndedTurn(store: Store, scope: string): Promise<string | undefined> {
  for await (const row of newestFirst(store, scope)) {
    if (row.kind === 'ending' && !row.isRewound) {
      return row.turn;
    }
  }
  return undefined;
}

async function hasPromptAfter(store: Store, scope: string, end: Position): Promise<boolean> {
  const frontier = await readFrontier(store, scope);
  const filter = { channel: scope, verbs: ['turn.prompted'], after: positionOf(end) };
  return (await readAll(store, filter)).some((prompt) => !isRewound(frontier, prompt));
}
