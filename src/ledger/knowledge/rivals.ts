import { groupBy } from '../../common/group-by';
import { outranks, type Note } from './note';

/** Notes of equals under one key, which agents are all given until the owner chooses. */
export interface Clash {
  /** Differs when another note joins them, so that nobody chooses between notes unseen. */
  id: string;
  key: string;
  /** Oldest first. */
  notes: Note[];
}

/** A note that reaches no agent, because another under its key ranks higher. */
export interface Loss {
  note: Note;
  winner: Note;
}

/** Those among this home's notes. A member's are for that member to settle. */
export function clashesIn(notes: Note[]): Clash[] {
  const rivals = notes.filter((note) => note.standing === 'conflict' && isLocal(note));
  return [...groupBy(rivals, ({ key = '' }) => key)].map(([key, each]) => ({
    id: `${each.at(-1)?.id}+${each.length - 1}`,
    key,
    notes: each,
  }));
}

/** Those of this home's notes. What the owner has replaced here, they did knowingly. */
export function lossesIn(notes: Note[]): Loss[] {
  const byId = new Map(notes.map((note) => [note.id, note]));
  return notes.filter(isLocal).flatMap((note) => {
    const winner = byId.get(note.givesWayTo ?? '');
    const hasLost =
      winner &&
      (note.standing === 'overridden' ||
        (!isLocal(winner) && outranks(winner.author, note.author)));
    return hasLost ? { note, winner } : [];
  });
}

function isLocal({ author }: Note): boolean {
  return author.member === undefined;
}
