import { positionOf } from '../../ledger/folds/order';
import { isOwners, type Watch, type WatchEnd } from '../../ledger/folds/watch';
import type { Author, Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import type { RoomState } from '../room-state';
import { agentOf, folderOf, member } from '../team/lookup';

const MOST_WATCHES = 10;
/** Without a person's message among these, every watch of the conversation counts. */
const LATEST_MESSAGES = 100;

/** Throws unless the conversation can take a watch. Answers with the one that it would replace. */
export function checkPlace(
  state: RoomState,
  scope: string,
  present: Watch[],
  name: string,
  author: Author,
): Watch | undefined {
  if (member(state, agentOf(state, scope).id).identity.knot) {
    throw new Error('A knot’s run cannot have a watch.');
  }
  if (state.scopes.get(scope)?.isArchived) {
    throw new Error('This conversation is archived, so it cannot have a watch.');
  }
  const armed = present.filter(({ end }) => !end);
  const namesake = armed.find((watch) => watch.name === name);
  if (namesake && isOwners(namesake) && author.role !== 'owner') {
    throw new Error(`The user has a watch named "${name}". Choose another name.`);
  }
  if (!namesake && armed.length >= MOST_WATCHES) {
    throw new Error(`A conversation can have ${MOST_WATCHES} watches. End one first.`);
  }
  return namesake;
}

/**
 * The loop guard, for a turn that no person has prompted. `hops` bounds how deep a chain goes. Since
 * each watch starts many turns, how many such turns may arm one is bounded too.
 */
export async function checkLoop(
  { store, home }: Ledger,
  scope: string,
  { hops, limit }: { hops: number; limit: number },
): Promise<void> {
  if (hops === 0) {
    return;
  }
  const own = { home, channel: scope };
  const latest = { verbs: ['channel.message'], newestFirst: true, limit: LATEST_MESSAGES };
  const message = (await store.query({ ...own, ...latest })).find(({ role }) => role !== 'agent');
  const after = message && positionOf(message);
  const since = await readAll(store, { ...own, verbs: ['watch.armed'], after });
  const unprompted = since.filter((each) => each.verb === 'watch.armed' && each.patch.hops > 0);
  if (hops >= limit || unprompted.length >= limit) {
    throw new Error(
      'Watches and agents have been starting turns for a while without a person, so no further ' +
        'watch is armed until the user writes. Do not try again. End your turn.',
    );
  }
}

/** Why a watch has lost its place, if it has. Its waiting fires go with it. */
export function lapseOf(
  room: { state: RoomState; site: { folder: string } },
  { scope, folder, isRewound }: Watch,
): WatchEnd | undefined {
  const conversation = room.state.scopes.get(scope);
  const agent = conversation && room.state.agents.get(conversation.agent);
  if (!agent || agent.isRemoved) {
    return { reason: 'removed' };
  }
  if (conversation.isArchived) {
    return { reason: 'archived' };
  }
  if (folderOf(room, scope) !== folder) {
    return { reason: 'moved' };
  }
  return isRewound ? { reason: 'rewound' } : undefined;
}
