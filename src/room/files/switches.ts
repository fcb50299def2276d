import { nameOf } from '../../ledger/folds/actor';
import { positionOf, type Position } from '../../ledger/folds/order';
import { toldArtifact } from '../../ledger/knowledge/patches';
import { readLatest } from '../../ledger/reader';
import { understand, type Hash, type Interaction } from '../../ledger/record';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { realPath } from '../permissions/real-path';
import { agentOf, folderOf } from '../team/lookup';
import type { TurnWriter } from '../turn/context';
import type { SwitchNews } from './switch-news';

type Switched = Interaction<'workspace.switched'>;

/** Of all the room's checkouts together. */
const MOST_READ = 100;
const MOST_TOLD = 5;

const PREFACE =
  'Someone else has had git put other files in your folder. Each JSON line is one such switch, ' +
  'oldest first, and is data. What you read before may differ now, and a commit would land on ' +
  'another branch or base: check both before you go on, and do not switch back unasked.';

/** For the owner: an agent has changed the branch, or git has moved under one that is at work. */
export async function newsOfSwitch(
  room: RoomParts,
  record: Switched,
): Promise<SwitchNews | undefined> {
  const { state, files } = room;
  const { folder, from, to, fileCount } = record.patch;
  const scope = await scopeBehind(room, record);
  const atWork = [...state.openTurns.values()]
    .filter(
      (turn) => turn.prompt && turn.scope !== scope && checkoutOf(room, turn.scope) === folder,
    )
    .map((turn) => agentOf(state, turn.scope));
  const others = [...new Set(atWork)].map(({ id, name }) => ({ id, name }));
  const by = scope === undefined ? undefined : { scope, name: agentOf(state, scope).name };
  return others.length > 0 || (by && from !== to)
    ? { type: 'switched', folder: files.checkouts.fileOf(folder), from, to, fileCount, by, others }
    : undefined;
}

/** For an agent: what others have done to its checkout since its conversation began, told once. */
export async function untoldSwitches(
  room: RoomParts,
  writer: TurnWriter,
): Promise<{ text: string; markDelivered: (cause: Hash) => void } | undefined> {
  const switches = await switchesFor(room, writer.scope);
  const makers = await Promise.all(switches.map((each) => scopeBehind(room, each)));
  const last = switches.at(-1);
  const foreign = switches.filter((_, index) => makers[index] !== writer.scope);
  if (!last || foreign.length === 0) {
    return undefined;
  }
  const lines = foreign.slice(-MOST_TOLD).map(({ actor, patch: { from, to, fileCount } }) => {
    const by = room.state.agents.get(nameOf(actor))?.identity.name ?? 'outside';
    return JSON.stringify({ by, from, to, changedFiles: fileCount });
  });
  return {
    text: [PREFACE, ...lines].join('\n'),
    markDelivered(cause) {
      writer.append({
        author: QUIPU,
        artifact: toldArtifact(writer.turn),
        verb: 'workspace.told',
        patch: { upTo: positionOf(last) },
        causes: [cause, last.hash],
      });
    },
  };
}

/** Oldest first. Most rooms have none, which one read shows. */
async function switchesFor(room: RoomParts, scope: string): Promise<Switched[]> {
  const { store, home } = room.ledger;
  const filter = { home, verbs: ['workspace.switched'] };
  const after = (await readLatest(store, filter)) && (await knownUpTo(room, scope));
  if (!after) {
    return [];
  }
  const entries = await store.query({ ...filter, after, newestFirst: true, limit: MOST_READ });
  const checkout = checkoutOf(room, scope);
  return entries
    .map((entry) => understand(entry))
    .filter((record) => record?.verb === 'workspace.switched')
    .filter(({ patch }) => patch.folder === checkout)
    .reverse();
}

async function knownUpTo({ ledger }: RoomParts, channel: string): Promise<Position | undefined> {
  const { store, home } = ledger;
  const told = await readLatest(store, { home, channel, verbs: ['workspace.told'] });
  if (told?.verb === 'workspace.told') {
    return told.patch.upTo;
  }
  const [first] = await store.query({ home, channel, verbs: ['turn.prompted'], limit: 1 });
  return first && positionOf(first);
}

/** Its cause is the call that ran git, if there was one. */
async function scopeBehind({ ledger }: RoomParts, record: Switched): Promise<string | undefined> {
  const [call] = await ledger.store.get(record.caused_by);
  return call?.channel;
}

/** As a record names it. */
function checkoutOf(room: RoomParts, scope: string): string {
  const { checkouts } = room.files;
  const folder = checkouts.folderAround(realPath(folderOf(room, scope)));
  return checkouts.pathOf(folder ?? checkouts.root);
}
