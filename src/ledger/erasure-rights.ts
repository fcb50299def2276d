import { isDeepStrictEqual } from 'node:util';
import { canLoseWords } from './erasing/by-record';
import { WHOLE_VERBS } from './erasing/cuts';
import { patchOf, structureOf } from './erasing/words';
import { isByAuthor, isErasureOf, patchOfErasure } from './erasure';
import { horizon } from './folds/order';
import type { Members } from './members/members';
import { ROSTER_VERBS } from './members/patches';
import { signerOf } from './members/roles';
import { subjectOf, type Roster } from './members/roster';
import { readEntries } from './reader';
import { ROOM_CHANNEL, understand, type Entry, type Hash } from './record';
import type { Store } from './store';

/** Who may erase what in a shared room. */
export interface Rights {
  /** Undefined unless the room is shared now. */
  roster: Roster | undefined;
  /** The homes that are or once were owners. */
  owners: Set<string>;
  /** The erasures that the founder had carried out when it changed or removed their home. */
  upheld: Set<Hash>;
}

export const NO_RIGHTS: Rights = { roster: undefined, owners: new Set(), upheld: new Set() };

export async function readRights(store: Store, members: Members): Promise<Rights> {
  await members.load();
  const { membership, roster } = members;
  if (!membership) {
    return NO_RIGHTS;
  }
  const claimed = await readEntries(store, { verbs: ['member.admitted', 'member.removed'] });
  const changes = claimed.filter((entry) => subjectOf(membership.roster, entry) !== undefined);
  const promoted = changes.flatMap((entry) => {
    const record = understand(entry);
    const isOwner = record?.verb === 'member.admitted' && record.patch.role === 'owner';
    return (isOwner && subjectOf(membership.roster, entry)) || [];
  });
  return {
    roster,
    owners: new Set([membership.roster.founder, ...promoted]),
    upheld: new Set(roster && changes.flatMap(({ caused_by }) => caused_by)),
  };
}

/**
 * Whether a member's erasure takes a record's content on other machines. It must be the author's
 * or an owner's, and must leave the structure: without that a turn would be open again, or a
 * revoked rule in force. One that is upheld also reaches those who sync after that right has ended.
 */
export function binds(erasure: Entry, entry: Entry, { roster, upheld }: Rights): boolean {
  const role = roster?.members.get(signerOf(erasure))?.role;
  const isEntitled = role === 'owner' || (role !== undefined && isByAuthor(erasure, entry));
  if (!(isEntitled || upheld.has(erasure.hash)) || !isWellFormed(erasure, entry)) {
    return false;
  }
  return entry.patch === null || canLoseWords(entry) || remainsBy(erasure, entry) !== undefined;
}

/**
 * Whether it explains a patch that is gone. That outlasts the right to erase: a member who was
 * offline must not bring a secret back because its author has since been removed.
 */
export function stands(erasure: Entry, entry: Entry, { owners }: Rights): boolean {
  // A former owner could otherwise hide their own demotion from whoever has yet to fetch it.
  const isByOwner = owners.has(signerOf(erasure)) && !ROSTER_VERBS.includes(entry.verb);
  const wasEntitled = isByAuthor(erasure, entry) || isByOwner;
  return wasEntitled && isWellFormed(erasure, entry);
}

/** Whether a record that was made here still has words that a member has erased. */
export function isOwed(entry: Entry, erasures: Entry[], rights: Rights): boolean {
  return (
    !entry.imported &&
    erasures.some((erasure) => erasure.synced && binds(erasure, entry, rights)) &&
    canLoseWords(entry)
  );
}

/**
 * What a home says is left of its own record, if that differs from the record only in words.
 * Nothing that comes from elsewhere speaks for a record that was made here, under whatever key.
 */
export function remainsBy(erasure: Entry, entry: Entry): unknown {
  const remains = patchOfErasure(erasure)?.remains;
  const maySpeak = entry.imported && isByAuthor(erasure, entry);
  if (!maySpeak || remains === undefined || WHOLE_VERBS.includes(entry.verb)) {
    return undefined;
  }
  const held = patchOf(entry);
  const isReadable = !understand(entry) || understand({ ...entry, patch: remains }) !== undefined;
  const fits = held === undefined || isDeepStrictEqual(structureOf(remains), structureOf(held));
  return isReadable && fits ? remains : undefined;
}

function isWellFormed(erasure: Entry, entry: Entry): boolean {
  return (
    isErasureOf(erasure, entry) && erasure.channel === ROOM_CHANNEL && erasure.time <= horizon()
  );
}
