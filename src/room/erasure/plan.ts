import { findByConversation } from '../../ledger/erasing/by-conversation';
import { findByRecord } from '../../ledger/erasing/by-record';
import { findByText } from '../../ledger/erasing/by-text';
import { cutUsesOfBytes } from '../../ledger/erasing/bytes';
import { cut, linesOf, type Cuts } from '../../ledger/erasing/cuts';
import { ERASED, Needles } from '../../ledger/erasing/needles';
import { isHashPrefix, resolvePrefix } from '../../ledger/hash-prefix';
import { understand, type Entry, type Hash, type StoredEntry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import type { RoomParts } from '../parts';
import { agentOf } from '../team/lookup';
import type { Target } from './commands';
import { adaptToMembers, findOwed } from './members';
import { lingeringIn } from './on-disk';
import { outdateSessions, type Outdated } from './sessions';

const SHORTEST_TEXT = 4;
/** A shorter line, such as a closing bracket, is no sign that an edit is still in its file. */
const SHORTEST_LINE = 8;

const IN_STRUCTURE = 'It is in a name or a path, which other records rest on.';
const IN_AGENT = 'It is in the present settings of an agent. Edit the agent, then erase again.';

export interface Plan extends Outdated {
  cuts: Cuts;
  /** By the path of each file that loses an edit: the marks of what the disk still holds. */
  files: Map<string, string[]>;
  kept: { entry: Entry; reason: string }[];
}

type Found = Pick<Plan, 'cuts' | 'kept'> & { needles: Needles };

/** `owed` are records of this home that go because of a member's erasure. */
export type Aim = Target | { owed: Hash[] };

export async function planErasure(room: RoomParts, aim: Aim): Promise<Plan> {
  await room.ledger.flush();
  await Promise.all([room.state.caughtUp(), room.watches.book.caughtUp()]);
  const { cuts, kept, needles } = await find(room, aim);
  kept.push(...adaptToMembers(cuts, room.ledger.home, 'text' in aim ? needles : undefined));
  const files = lingeringIn(room, cuts, needles);
  if ('conversation' in aim) {
    // Its work is meant to stay in the files, so what they hold begins their new histories.
    files.forEach((marks) => marks.splice(0));
  }
  return { cuts, kept, files, ...(await outdateSessions(room, cuts)) };
}

async function find(room: RoomParts, aim: Aim): Promise<Found> {
  const { store } = room.ledger;
  if ('text' in aim) {
    return findText(room, aim.text.trim());
  }
  if ('conversation' in aim) {
    // It throws for a member's, and for one that does not exist.
    agentOf(room.state, aim.conversation);
    return { cuts: await findByConversation(store, aim), kept: [], needles: new Needles([]) };
  }
  const cuts = 'hash' in aim ? await findRecord(store, aim.hash) : await findOwed(store, aim.owed);
  const lines = [...cuts.values()]
    .map((each) => understand(each.entry))
    .flatMap((record) => (record?.verb === 'workspace.edit' ? linesOf(record) : []))
    .filter((line) => line.trim().length >= SHORTEST_LINE);
  return { cuts, kept: [], needles: new Needles(lines) };
}

async function findText({ ledger, state }: RoomParts, text: string): Promise<Found> {
  if (text.length < SHORTEST_TEXT) {
    throw new Error(`The text to erase needs at least ${SHORTEST_TEXT} characters.`);
  }
  if (ERASED.includes(text)) {
    throw new Error(`That text is part of "${ERASED}", which marks what has been erased.`);
  }
  const needles = Needles.ofSecret(text);
  const { cuts, stuck } = await findByText(ledger.store, needles);
  await cutUsesOfBytes(ledger.store, cuts);
  if (ledger.members.membership) {
    // Unverified records hold text too. They are read apart, lest one split a secret in a reply.
    const all = await findByText(ledger.store.raw, needles);
    const found = await ledger.store.get([...all.cuts.keys()]);
    found.filter((entry) => entry.unverified).forEach((entry) => cut(cuts, entry));
  }
  const kept = stuck.map((entry) => ({ entry, reason: IN_STRUCTURE }));
  // Its next start would run a command or a prompt that nobody wrote.
  for (const { head } of [...state.agents.values()].filter(({ isRemoved }) => !isRemoved)) {
    const entry = cuts.get(head)?.entry;
    if (entry) {
      cuts.delete(head);
      kept.push({ entry, reason: IN_AGENT });
    }
  }
  return { cuts, kept, needles };
}

/** The one record whose hash starts like that. */
export async function findEntry(store: Store, prefix: string): Promise<Entry> {
  if (!isHashPrefix(prefix)) {
    // It is not repeated, in case it is the secret itself.
    throw new Error('That is not a hash, or the start of one.');
  }
  const hash = await resolvePrefix(store, prefix, (candidates) =>
    candidates.length > 0
      ? `Several hashes start with ${prefix}. Give more of it.`
      : 'No record of this room has a hash that starts like that.',
  );
  // No record ever leaves a store.
  const [entry] = (await store.get([hash])) as [StoredEntry];
  return entry;
}

async function findRecord(store: Store, prefix: string): Promise<Cuts> {
  const entry = await findEntry(store, prefix);
  // An unverified record is no part of anything, whatever it claims, so it goes alone.
  return entry.unverified && entry.patch !== null
    ? new Map([[entry.hash, { entry }]])
    : findByRecord(store, entry);
}
