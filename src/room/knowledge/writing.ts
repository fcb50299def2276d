import { sha256 } from '../../ledger/hash';
import {
  faultIn,
  isHiddenFromAgents,
  isInForce,
  outranks,
  type Note,
  type NoteAuthor,
} from '../../ledger/knowledge/note';
import { LIMITS, NOTE_ID_DIGITS } from '../../ledger/knowledge/patches';
import type { Author, Ledger } from '../../ledger/ledger';
import type { Hash } from '../../ledger/record';
import { newId } from '../ids';
import type { RoomParts } from '../parts';

type Parts = Pick<RoomParts, 'ledger' | 'knowledge'>;

/** Who adds or invalidates a note, and where. */
export interface Writer {
  author: Author;
  channel: string;
  causes: Hash[];
}

export interface NewNote {
  body: string;
  key?: string;
  derivedFrom?: string[];
}

/** Answers with the note as it stands. It replaces those under its key that the writer `hasSeen`. */
export async function addNote(
  { ledger, knowledge }: Parts,
  writer: Writer,
  given: NewNote,
  hasSeen: (note: Note) => boolean,
): Promise<Note> {
  const { notes } = await knowledge.current();
  const body = checked(given.body, 'A note', LIMITS.body);
  const key = given.key?.trim()
    ? checked(given.key.replace(/\s+/g, ' '), 'A key', LIMITS.key)
    : undefined;
  const parents = [...new Set(given.derivedFrom?.map((id) => findNote(notes, id, writer.author)))];
  if (parents.length > LIMITS.parents) {
    throw new Error(`A note derives from at most ${LIMITS.parents} others, not ${parents.length}.`);
  }
  const seen = notes.filter(
    (note) =>
      key !== undefined &&
      note.key === key &&
      (isInForce(note) || note.standing === 'overridden') &&
      hasSeen(note),
  );
  // Other members must not be able to use the allowance up.
  const count = notes.filter((note) => isInForce(note) && note.author.member === undefined).length;
  if (count >= LIMITS.notes && seen.length === 0 && writer.author.role !== 'owner') {
    throw new Error(
      `The room has ${count} notes in force, and takes no more than ${LIMITS.notes}. ` +
        'Replace one under its key, or invalidate one that is wrong.',
    );
  }

  const id = unusedId(notes);
  const derivedFrom = parents.map((parent) => parent.id);
  await ledger.commit({
    ...writer,
    artifact: key === undefined ? id : `${id}/${sha256(key).slice(0, 16)}`,
    verb: 'knowledge.append',
    patch: { body, key, derivedFrom },
    causes: [...writer.causes, ...[...parents, ...seen].map(({ position }) => position.hash)],
  });
  return findNote((await knowledge.current()).notes, id, writer.author);
}

/** Answers with the note and all that has gone stale with it. */
export async function invalidateNote(
  { ledger, knowledge }: Parts,
  writer: Writer,
  { id, reason }: { id: string; reason: string },
): Promise<Note[]> {
  const before = await knowledge.current();
  const note = findNote(before.notes, id, writer.author);
  const patch = { reason: checked(reason, 'A reason', LIMITS.reason) };
  if (note.standing === 'imported') {
    throw new Error(
      note.author.member !== undefined
        ? `${note.id} counts for nothing here: ${note.author.member} no longer shares this room.`
        : `${note.id} was imported. It reaches no agent, and only its own home can invalidate it.`,
    );
  }
  if (outranks(note.author, asNoteAuthor(ledger, writer.author))) {
    throw new Error(`${note.id} ${whyOutranked(note.author, writer.author)}`);
  }
  if (note.staleness?.source === note.id) {
    throw new Error(`${note.id} has been invalidated already.`);
  }
  await ledger.commit({
    ...writer,
    artifact: note.artifact,
    verb: 'knowledge.invalidate',
    patch,
    causes: [...writer.causes, note.position.hash],
  });
  const { notes } = await knowledge.current();
  return notes.filter(({ staleness }) => staleness?.source === note.id);
}

/** The `note:` may be left off. To all but the owner, a note that is hidden from agents is not there. */
export function findNote(notes: Note[], id: string, { role }: Author): Note {
  const sought = `note:${id.trim().replace(/^note:/, '')}`;
  const note = notes.find((each) => each.id === sought);
  if (!note || (role !== 'owner' && isHiddenFromAgents(note))) {
    throw new Error(`This room has no note ${JSON.stringify(id)}.`);
  }
  return note;
}

function whyOutranked({ role, member }: NoteAuthor, writer: Author): string {
  if (writer.role === 'owner') {
    return `comes from ${member ?? 'a member'}, whose role "${role}" outranks yours.`;
  }
  // An agent would take the role "owner" for its own user.
  const reason =
    member === undefined
      ? `was written by the role "${role}", which outranks yours.`
      : `comes from the machine of ${member}, and its author outranks you.`;
  return `${reason} If you think that it is wrong, say so in your reply.`;
}

/** As the fold will see whoever writes here. */
function asNoteAuthor({ members, home }: Ledger, { name, role }: Author): NoteAuthor {
  const granted = members.roleOf({ actor: `${name}@${home}`, role });
  return { name, role: granted ?? role, home, ownsHome: role === 'owner' };
}

function checked(given: string, what: string, limit: number): string {
  const fault = faultIn(given, what, limit);
  if (fault !== undefined) {
    throw new Error(fault);
  }
  return given.trim();
}

/** Short enough for a model to copy and for a person to read. */
function unusedId(notes: Note[]): string {
  const id = `note:${newId().slice(0, NOTE_ID_DIGITS)}`;
  return notes.some((note) => note.id === id) ? unusedId(notes) : id;
}
