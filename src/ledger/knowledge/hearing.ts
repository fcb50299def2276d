import { homeOf } from '../folds/actor';
import { FRONTIER_VERBS, frontierOf, isRewound, rewoundAt, type Rewind } from '../folds/frontier';
import { compare, type Position } from '../folds/order';
import { readAll } from '../reader';
import type { Interaction } from '../record';
import type { Store } from '../store';
import type { Verb } from '../verbs';
import type { Told } from './patches';

const HEARING_VERBS: Verb[] = [...FRONTIER_VERBS, 'knowledge.told', 'knowledge.cited'];

/**
 * What one conversation has had to do with notes. A turn adds to it only when a note has changed or
 * is cited, so it is as long as the history of the notes and not as that of the conversation.
 */
export interface Hearing {
  /** By note, oldest first. */
  mentions: Map<string, Mention[]>;
  rewinds: Rewind[];
}

export interface Mention {
  as: Told['as'] | 'cited';
  position: Position;
  /** Names the turn. */
  artifact: string;
}

export async function readHearing(store: Store, scope: string): Promise<Hearing> {
  return hearingOf(await readAll(store, { channel: scope, verbs: HEARING_VERBS }));
}

/** From the records of one conversation, in any order. Only the home that opened it counts. */
export function hearingOf(records: Interaction[]): Hearing {
  const ordered = records.toSorted(compare);
  const opening = ordered.find(({ verb }) => verb === 'scope.opened');
  const own = ordered.filter(({ actor }) => opening && homeOf(actor) === homeOf(opening.actor));
  const mentions = new Map<string, Mention[]>();
  for (const record of own) {
    for (const { id, as } of mentionsIn(record)) {
      const ofNote = mentions.get(id) ?? [];
      ofNote.push({ as, position: record, artifact: record.target.artifact });
      mentions.set(id, ofNote);
    }
  }
  return { mentions, rewinds: frontierOf(own).rewinds };
}

/** The mentions of a note on the way to `tip`, which later rewinds do not change; else to the present. */
export function mentionsUpTo(hearing: Hearing, id: string, tip?: Position): Mention[] {
  const mentions = hearing.mentions.get(id) ?? [];
  const rewound = mentions.length > 0 ? rewoundAt(hearing.rewinds, tip) : [];
  return mentions.filter(
    ({ position }) => (!tip || compare(position, tip) < 0) && !isRewound({ rewound }, position),
  );
}

/** Whether an agent that was last told this takes the note to be true. */
export function isHeld(as: Mention['as'] | undefined): boolean {
  return as === 'live' || as === 'conflict';
}

function mentionsIn(record: Interaction): { id: string; as: Mention['as'] }[] {
  if (record.verb === 'knowledge.cited') {
    return record.patch.notes.map((id) => ({ id, as: 'cited' }));
  }
  return record.verb === 'knowledge.told' ? record.patch.notes : [];
}
