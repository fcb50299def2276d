import { groupBy } from '../../common/group-by';
import { homeOf, isByItsOwner, nameOf } from '../folds/actor';
import { frontierOf, isRewound } from '../folds/frontier';
import type { Membership } from '../members/members';
import { roleOf, signerOf } from '../members/roles';
import { memberName } from '../members/roster';
import { shortFingerprint, tidyName } from '../members/wording';
import { understand, type Entry } from '../record';
import type { NoteAuthor } from './note';

/** The circle of the notes that count here: this home's, and those of the shared room's members. */
export const COUNTING = 'counting';

/** What the rest of the room has to say about the records of notes. */
export interface Setting {
  isShared: boolean;
  isHere: (entry: Entry) => boolean;
  /** Notes bear on each other only within one circle. Any home that does not count is its own. */
  circleOf: (entry: Entry) => string;
  authorOf: (entry: Entry) => NoteAuthor;
  isRewound: (entry: Entry) => boolean;
}

/** `ordered` have their actors as folds see them. */
export function settingOf(ordered: Entry[], home: string, membership?: Membership): Setting {
  const roster = membership?.hasLeft ? undefined : membership?.roster;
  const records = ordered
    .filter(({ verb }) => !verb.startsWith('knowledge.'))
    .flatMap((entry) => understand(entry) ?? []);
  const names = new Map<string, string>();
  for (const { verb, patch, actor } of records) {
    if (verb === 'agent.identity') {
      names.set(`${patch.id}@${homeOf(actor)}`, patch.name);
    }
  }
  const frontiers = new Map(
    [...groupBy(records, ({ channel }) => channel)].map(([scope, own]) => [scope, frontierOf(own)]),
  );
  const isHere = ({ actor }: Entry): boolean => homeOf(actor) === home;
  const isOfMember = (entry: Entry): boolean =>
    (entry.synced === true || homeOf(entry.actor) === membership?.home) &&
    roleOf(entry, roster) !== undefined;

  function authorOf(entry: Entry): NoteAuthor {
    const name = names.get(entry.actor) ?? nameOf(entry.actor);
    if (!membership || (entry.imported && !entry.synced)) {
      return { name, role: entry.role };
    }
    const signer = signerOf(entry);
    const member = memberName(membership.roster, signer) ?? shortFingerprint(signer);
    return {
      name: entry.synced ? tidyName(name) : name,
      role: roleOf(entry, roster) ?? (entry.synced ? 'agent' : entry.role),
      home: signer,
      ownsHome: isByItsOwner(entry),
      member: entry.synced && member,
    };
  }

  return {
    isShared: roster !== undefined,
    isHere,
    circleOf: (entry) => (isHere(entry) || isOfMember(entry) ? COUNTING : homeOf(entry.actor)),
    authorOf,
    isRewound: (entry) => isRewound(frontiers.get(entry.channel) ?? { rewound: [] }, entry),
  };
}
