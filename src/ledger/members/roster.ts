import { compare } from '../folds/order';
import { understand, type Entry } from '../record';
import { homeInArtifact, type Grant, type Pin } from './patches';
import { signerOf } from './roles';
import { shortFingerprint, tidyName } from './wording';

export interface Member extends Grant {
  /** The fingerprint of its key. */
  home: string;
}

export interface FormerMember {
  home: string;
  name: string;
  /** By the founder's clock. */
  removedAt: number;
  /** Otherwise it was turned away while it waited, and `name` is only its own word. */
  wasAdmitted: boolean;
}

/** A home that has announced itself, and is neither admitted nor removed. */
export interface Newcomer {
  home: string;
  /** Its own word, which proves nothing. */
  name: string;
}

/** Each map is by fingerprint. */
export interface Roster extends Pin {
  /** The founder first, then in order of admission. */
  members: Map<string, Member>;
  removed: Map<string, FormerMember>;
  waiting: Map<string, Newcomer>;
}

/** Who is in a shared room, from entries whose signatures have been checked, in any order. */
export function rosterOf(pin: Pin, entries: Entry[]): Roster {
  const { room, founder, founding } = pin;
  const announced = new Map<string, string>();
  const granted = new Map<string, Grant>();
  const removals = new Map<string, number>();
  for (const entry of entries.toSorted(compare)) {
    const home = subjectOf(pin, entry);
    if (home === undefined) {
      continue;
    }
    const record = understand(entry);
    if (record?.verb === 'member.announced') {
      announced.set(home, tidyName(record.patch.name));
    } else if (record?.verb === 'member.admitted') {
      granted.set(home, { ...record.patch, name: tidyName(record.patch.name) });
      removals.delete(home);
    } else if (entry.verb === 'member.removed' && home !== founder && !removals.has(home)) {
      removals.set(home, entry.time);
    }
  }

  const nameOf = (home: string): string =>
    granted.get(home)?.name ?? announced.get(home) ?? shortFingerprint(home);
  const members: Member[] = [
    { home: founder, name: nameOf(founder), role: 'owner', canTalk: true },
    ...[...granted]
      .filter(([home]) => home !== founder && !removals.has(home))
      .map(([home, grant]) => ({ home, ...grant })),
  ];
  const removed = [...removals].map(([home, removedAt]) => ({
    home,
    name: nameOf(home),
    removedAt,
    wasAdmitted: granted.has(home),
  }));
  const waiting = [...announced]
    .filter(([home]) => home !== founder && !granted.has(home) && !removals.has(home))
    .map(([home, name]) => ({ home, name }));
  return {
    ...{ room, founder, founding },
    members: byHome(members),
    removed: byHome(removed),
    waiting: byHome(waiting),
  };
}

/** The home that a roster record is about, if it is of this room and its signer may say so. */
export function subjectOf(pin: Pin, entry: Entry): string | undefined {
  const home = homeInArtifact(pin, entry.target.artifact);
  const speaker = entry.verb === 'member.announced' ? home : pin.founder;
  return entry.role === 'owner' && signerOf(entry) === speaker ? home : undefined;
}

/** The name that the founder has given a home, also one that is removed. */
export function memberName(roster: Roster | undefined, home: string): string | undefined {
  const former = roster?.removed.get(home);
  return former?.wasAdmitted ? former.name : roster?.members.get(home)?.name;
}

/** What a home that has never been admitted calls itself. */
export function announcedName(roster: Roster | undefined, home: string): string | undefined {
  const former = roster?.removed.get(home);
  return former?.wasAdmitted === false ? former.name : roster?.waiting.get(home)?.name;
}

function byHome<Each extends { home: string }>(list: Each[]): Map<string, Each> {
  return new Map(list.map((each) => [each.home, each]));
}
