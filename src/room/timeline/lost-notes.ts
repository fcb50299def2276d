import { oneLine, printable } from '../../common/text';
import { FRONTIER_VERBS } from '../../ledger/folds/frontier';
import { splitHome } from '../../ledger/folds/imported-actor';
import { nameAuthor } from '../../ledger/folds/note-words';
import { NOTE_VERBS, notesOf } from '../../ledger/knowledge/fold';
import type { Note, Staleness } from '../../ledger/knowledge/note';
import { TrustedStore } from '../../ledger/members/trusted-store';
import { readEntries } from '../../ledger/reader';
import type { Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import type { Mark } from './views';

/** For a process that does not hold the room, and for the notes of another home. */
export async function readNotes(store: Store, home: string): Promise<Note[]> {
  const verbs = [...NOTE_VERBS, ...FRONTIER_VERBS, 'agent.identity'];
  const members = store instanceof TrustedStore ? store.members : undefined;
  await members?.load();
  // The notes of a home that is no member bear only on each other.
  const isMember = members?.roster?.members.has(splitHome(home).fingerprint);
  const membership = isMember ? members?.membership : undefined;
  return notesOf(await readEntries(store, { verbs }), home, membership);
}

/** The notes that no longer stand alone, by the hash of their record. */
export function lostNotes(notes: Note[]): Map<Hash, Mark> {
  return new Map(
    notes.flatMap((note) => {
      const mark = markOf(note);
      return mark ? [[note.position.hash, mark]] : [];
    }),
  );
}

function markOf({ id, standing, staleness, givesWayTo = 'another note' }: Note): Mark | undefined {
  switch (standing) {
    case 'stale':
      return staleness && { name: 'stale', reason: describeStaleness(id, staleness) };
    case 'replaced':
    case 'overridden':
      return { name: 'superseded', reason: `It was ${standing} by ${givesWayTo}.` };
    case 'conflict':
      return { name: 'in conflict', reason: 'Another note of its rank has the same key.' };
    case 'rewound':
      return { name: 'rewound', reason: 'It derives from a note that was rewound.' };
    case 'live':
    case 'erased':
    case 'imported':
      return undefined;
  }
}

function describeStaleness(id: string, { source, by, reason }: Staleness): string {
  const subject = source === id ? 'It' : `It derives from ${source}, which`;
  const grounds = reason === undefined ? '.' : `: ${oneLine(reason)}`;
  return printable(`${subject} was invalidated by ${nameAuthor(by)}${grounds}`);
}
