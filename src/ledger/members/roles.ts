import { homeOf } from '../folds/actor';
import { splitHome } from '../folds/imported-actor';
import type { Entry, Role } from '../record';
import { lesserRole } from '../role';

/**
 * Whether an entry counts in a shared room, and with which role: the lesser of the one that it
 * claims and the one that its home is granted. This home's own are capped too, so that every
 * machine gives the same answer. Takes an entry from `ledger.store`, understood or not.
 *
 * Nothing of a removed home counts, however old it claims to be: an author chooses its times.
 */
export function roleOf(
  entry: Pick<Entry, 'actor' | 'role' | 'imported' | 'synced' | 'unverified'>,
  roster: { members: ReadonlyMap<string, { role: Role }> } | undefined,
): Role | undefined {
  if (entry.unverified || (entry.imported && !entry.synced)) {
    return undefined;
  }
  if (!roster) {
    return entry.synced ? undefined : lesserRole(entry.role, 'owner');
  }
  const member = roster.members.get(signerOf(entry));
  return member && lesserRole(entry.role, member.role);
}

/** The fingerprint of the home that signed an entry, however it came here. */
export function signerOf({ actor }: Pick<Entry, 'actor'>): string {
  return splitHome(homeOf(actor)).fingerprint;
}
