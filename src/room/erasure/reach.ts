import type { Cuts } from '../../ledger/erasing/cuts';
import { readNoteArtifact, type Told } from '../../ledger/knowledge/patches';
import { readAll, scan } from '../../ledger/reader';
import { understand, type Entry } from '../../ledger/record';
import type { RoomParts } from '../parts';

/** Names that only the owner sees. */
const UNTOLD_VERBS = [
  'scope.titled',
  'frontier.checkpoint',
  'frontier.unpinned',
  'frontier.rewind',
];

/** The conversations whose agent has seen something that is cut. */
export async function scopesReached(room: RoomParts, cuts: Cuts): Promise<string[]> {
  const scopes = await scopesToldOfNotes(room, cuts);
  for (const { entry } of cuts.values()) {
    if (!scopes.has(entry.channel) && (await hasReachedAgent(room, entry))) {
      scopes.add(entry.channel);
    }
  }
  return [...scopes];
}

/** No agent is told a message that has not left the queue. */
async function hasReachedAgent({ ledger, state }: RoomParts, entry: Entry): Promise<boolean> {
  const { verb, channel, target } = entry;
  if (!state.scopes.has(channel) || UNTOLD_VERBS.includes(verb)) {
    return false;
  }
  if (verb !== 'channel.message' && verb !== 'message.edited') {
    return true;
  }
  const filter = { artifacts: [target.artifact], verbs: ['turn.prompted'] };
  return (await readAll(ledger.store, filter)).length > 0;
}

/** Notes go with prompts, and the conversation has only their ids on record. */
async function scopesToldOfNotes(room: RoomParts, cuts: Cuts): Promise<Set<string>> {
  const { store, home } = room.ledger;
  const { notes } = await room.knowledge.current();
  const invalidated = [...cuts.values()]
    .filter(({ entry }) => entry.verb === 'knowledge.invalidate')
    .map(({ entry }) => readNoteArtifact(entry.target.artifact).id);
  const losingBody = notes.filter(({ position }) => cuts.has(position.hash));
  const losingReason = notes.filter(
    ({ staleness }) => staleness && invalidated.includes(staleness.source),
  );
  const isCut = ({ id, as }: Told): boolean =>
    [...losingBody, ...(as === 'stale' ? losingReason : [])].some((note) => note.id === id);

  const scopes = new Set<string>();
  const isDue = losingBody.length + losingReason.length > 0;
  for await (const entry of isDue ? scan(store, { home, verbs: ['knowledge.told'] }) : []) {
    const record = understand(entry);
    if (record?.verb === 'knowledge.told' && record.patch.notes.some(isCut)) {
      scopes.add(entry.channel);
    }
  }
  return scopes;
}
