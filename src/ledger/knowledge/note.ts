import type { Position } from '../folds/order';

/** One thing that the room knows, with what has become of it. All but its words is computed. */
export interface Note {
  /** `note:1a2b3c4d`, followed by `@` and its home if it was imported, or another has the same. */
  id: string;
  position: Position;
  /** Of its record. */
  artifact: string;
  /** The conversation that wrote it. Absent for a note that was added outside any. */
  scope?: string;
  author: NoteAuthor;
  /** Absent if it was erased. */
  body?: string;
  key?: string;
  /** The notes that it derives from. */
  parents: string[];
  standing: Standing;
  /** The note that has replaced or overridden it. */
  givesWayTo?: string;
  /** Present if it, or a note that it derives from, has been invalidated. */
  staleness?: Staleness;
}

/**
 * The first of these that applies. A note that derives from a rewound one is rewound with it.
 * `imported` is any of a home that does not count here, so also that of a removed member.
 */
export type Standing =
  'imported' | 'rewound' | 'stale' | 'erased' | 'replaced' | 'overridden' | 'conflict' | 'live';

export interface NoteAuthor {
  /** An agent's present name. Anyone can be called anything, so go by `role` for who it is. */
  name: string;
  /** In a shared room, no higher than the roster grants. */
  role: string;
  /** Only in a room that is or was shared: the fingerprint of the author's home. */
  home?: string;
  /** With `home`: it is that home's owner, whatever `role` is left to them. */
  ownsHome?: boolean;
  /** The roster's name for that home, if it is another than this one. */
  member?: string;
}

export interface Staleness {
  /** The note that was invalidated. */
  source: string;
  by: NoteAuthor;
  time: number;
  /** Absent if it was erased. */
  reason?: string;
}

/** The ⚠️ on a reply: one invalidation that it rests on. */
export interface StaleFlag extends Staleness {
  /** The start of the source, unless that was erased. */
  excerpt?: string;
  /** The notes by which the reply rests on it: the source, or some that derive from it. */
  through: string[];
}

const RANKS = new Map([
  ['owner', 2],
  ['human', 1],
]);

export function rankOf({ role }: { role: string }): number {
  return RANKS.get(role) ?? 0;
}

/** The roster may give an owner the rank of their own agents, but not put them at their mercy. */
export function outranks(one: NoteAuthor, other: NoteAuthor): boolean {
  const lead = rankOf(one) - rankOf(other);
  return lead === 0 ? one.home === other.home && !!one.ownsHome && !other.ownsHome : lead > 0;
}

/** Whether it is the owner of this home. */
export function isLocalOwner({ role, ownsHome, member }: NoteAuthor): boolean {
  return member === undefined && (ownsHome ?? role === 'owner');
}

/** Whether agents are given it. */
export function isInForce({ standing }: Note): boolean {
  return standing === 'live' || standing === 'conflict';
}

/** Whether no agent may learn anything of it. */
export function isHiddenFromAgents({ standing }: Note): boolean {
  return standing === 'imported' || standing === 'rewound';
}

/** The ids of all that derives from a note, at any remove. `notes` are oldest first. */
export function descendantsOf(notes: Note[], id: string): string[] {
  const family = new Set([id]);
  for (const note of notes) {
    if (note.parents.some((parent) => family.has(parent))) {
      family.add(note.id);
    }
  }
  return [...family].slice(1);
}

/** What is wrong with a note's body, key or reason, if anything. `what` begins the sentence. */
export function faultIn(text: string, what: string, limit: number): string | undefined {
  const { length } = text.trim();
  if (length === 0) {
    return `${what} cannot be empty.`;
  }
  return length > limit
    ? `${what} has at most ${limit} characters, and this one has ${length}.`
    : undefined;
}
