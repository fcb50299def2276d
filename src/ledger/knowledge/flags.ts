import { excerptOf } from '../folds/note-words';
import type { Position } from '../folds/order';
import type { Row } from '../folds/rows';
import { isHeld, mentionsUpTo, type Hearing } from './hearing';
import type { Note, StaleFlag } from './note';
import { toldArtifact } from './patches';

/** The flag that each stale note puts on a reply, by the note's id. */
export type Flags = Map<string, Omit<StaleFlag, 'through'>>;

/** A turn, and where it ended. */
export interface TurnEnd {
  turn: string;
  position: Position;
}

export function flagsOf(notes: Note[]): Flags {
  const bodies = new Map(notes.map(({ id, body }) => [id, body]));
  const flags: Flags = new Map();
  for (const { id, standing, staleness } of notes) {
    if (staleness && standing !== 'imported') {
      const body = bodies.get(staleness.source);
      flags.set(id, { ...staleness, excerpt: body && excerptOf(body) });
    }
  }
  return flags;
}

/** Adds its flags to each ending among the rows of one conversation, the oldest invalidation first. */
export function addFlags(rows: Row[], hearing: Hearing, flags: Flags): Row[] {
  return rows.map((row) => {
    if (row.kind !== 'ending' || row.isUnsent || row.outcome === 'failed') {
      return row;
    }
    const bySource = new Map<string, StaleFlag>();
    for (const [id, flag] of flags) {
      if (restsOn(row, id, hearing)) {
        const through = [...(bySource.get(flag.source)?.through ?? []), id];
        bySource.set(flag.source, { ...flag, through });
      }
    }
    const staleFlags = [...bySource.values()].sort((a, b) => a.time - b.time);
    return staleFlags.length > 0 ? { ...row, staleFlags } : row;
  });
}

/**
 * A reply rests on a note from the turn in which its agent is given or writes the note, up to and
 * including the turn in which it learns that the note is stale; and whenever it cites the note.
 */
export function restsOn({ turn, position }: TurnEnd, id: string, hearing: Hearing): boolean {
  const mentions = mentionsUpTo(hearing, id, position);
  const told = mentions.filter(({ as }) => as !== 'cited');
  const own = toldArtifact(turn);
  const isCited = mentions.some(({ as, artifact }) => as === 'cited' && artifact === own);
  // A new session is reminded of what the last one had learnt, which is no news.
  const learns = told.some(
    ({ as, artifact }, index) => artifact === own && as === 'stale' && told[index - 1]?.as !== as,
  );
  return isHeld(told.at(-1)?.as) || learns || isCited;
}
