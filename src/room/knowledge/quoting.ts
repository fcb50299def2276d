import { excerptOf } from '../../ledger/folds/note-words';
import {
  isHiddenFromAgents,
  isLocalOwner,
  type Note,
  type NoteAuthor,
  type Staleness,
} from '../../ledger/knowledge/note';

/** In characters, for the notes in one prompt or one answer: about 6,000 tokens. */
const BUDGET = 24_000;

/** A note as an agent gets it, to be sent as JSON, in which it cannot pose as the user's word. */
export function quoteNote(note: Note): object {
  const { id, standing, author, key, body, parents, givesWayTo, staleness } = note;
  if (isHiddenFromAgents(note)) {
    return { id, standing: 'withdrawn' };
  }
  const { name, role, origin } = quoteAuthor(author);
  return {
    id,
    standing,
    author: name,
    role,
    origin,
    key,
    body: standing === 'live' || standing === 'conflict' ? body : undefined,
    said: standing === 'stale' && body !== undefined ? excerptOf(body) : undefined,
    derivedFrom: parents.length > 0 ? parents : undefined,
    givesWayTo,
    invalidation: staleness && quoteStaleness(staleness),
  };
}

/** As many of the first notes as fit the budget. */
export function fitting(notes: Note[]): Note[] {
  let size = 0;
  const end = notes.findIndex((note) => (size += JSON.stringify(quoteNote(note)).length) > BUDGET);
  return end === -1 ? notes : notes.slice(0, Math.max(end, 1));
}

function quoteStaleness({ source, by, time, reason }: Staleness): object {
  const { name, role, origin } = quoteAuthor(by);
  return { of: source, by: name, role, origin, at: new Date(time).toISOString(), reason };
}

/** To an agent, `owner` is its own user, whatever the roster makes of them or of anyone else. */
function quoteAuthor(author: NoteAuthor): { name: string; role: string; origin?: string } {
  const { name, role, member, ownsHome } = author;
  if (member === undefined) {
    return { name, role: isLocalOwner(author) ? 'owner' : role };
  }
  const origin = `the machine of ${member}`;
  return ownsHome ? { name: member, role: 'member', origin } : { name, role: 'agent', origin };
}
