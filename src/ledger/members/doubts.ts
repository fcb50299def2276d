import { horizon } from '../folds/order';
import type { Doubt, Entry } from '../record';
import { homeInArtifact, ROSTER_VERBS } from './patches';
import { signerOf } from './roles';
import { subjectOf, type Roster } from './roster';

/** Why a synced entry is unverified, if it is. Of several reasons, the gravest. */
export function doubtAbout(entry: Entry, roster: Roster, intrudes: boolean): Doubt | undefined {
  if (entry.time > horizon()) {
    return 'future';
  }
  if (ROSTER_VERBS.includes(entry.verb) && subjectOf(roster, entry) === undefined) {
    return homeInArtifact(roster, entry.target.artifact) === undefined ? 'elsewhere' : 'roster';
  }
  if (intrudes) {
    return 'intrusion';
  }
  const signer = signerOf(entry);
  if (roster.members.has(signer)) {
    return undefined;
  }
  const former = roster.removed.get(signer);
  if (!former?.wasAdmitted) {
    return 'stranger';
  }
  return entry.time < former.removedAt ? undefined : 'removed';
}
