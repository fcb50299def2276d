import { canLoseWords, findByRecord } from '../../ledger/erasing/by-record';
import { cut, WHOLE_VERBS, type Cuts } from '../../ledger/erasing/cuts';
import type { Needles } from '../../ledger/erasing/needles';
import { blanked, stringsIn } from '../../ledger/erasing/words';
import type { Ledger } from '../../ledger/ledger';
import { signerOf } from '../../ledger/members/roles';
import type { Entry, Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { hostsCopiesOf } from './guest-copies';
import type { SharedReach } from './views';

const IN_MEMBERS_STRUCTURE = 'It is in a name or a setting of a member, who alone can erase it.';

/**
 * No home gives remains to another's record. Each machine takes all its words instead, and leaves
 * the rest. Answers with the records in which the needles are part of that rest.
 */
export function adaptToMembers(
  cuts: Cuts,
  home: string,
  needles: Needles | undefined,
): { entry: Entry; reason: string }[] {
  const kept: Entry[] = [];
  for (const entry of ofMembers(cuts, home)) {
    // Remains that no erasure here reads are still stored, and go with a new one.
    const isTaken = entry.patch === null ? !entry.erased?.remains : entry.unverified !== undefined;
    if (!isTaken && !canLoseWords(entry)) {
      cuts.delete(entry.hash);
      kept.push(entry);
      continue;
    }
    cut(cuts, entry);
    const left = WHOLE_VERBS.includes(entry.verb) ? undefined : (blanked(entry) ?? entry.patch);
    if (stringsIn(left).some((text) => needles?.areIn(text))) {
      kept.push(entry);
    }
  }
  return kept.map((entry) => ({ entry, reason: IN_MEMBERS_STRUCTURE }));
}

/** The records with this home's own copies of them. Other homes see to theirs. */
export async function findOwed(store: Store, hashes: Hash[]): Promise<Cuts> {
  const cuts: Cuts = new Map();
  for (const entry of await store.get(hashes)) {
    const found =
      !cuts.has(entry.hash) && canLoseWords(entry) && (await findByRecord(store, entry));
    for (const [hash, each] of found || []) {
      if (!each.entry.imported && !cuts.has(hash)) {
        cuts.set(hash, each);
      }
    }
  }
  return cuts;
}

export async function sharedReach(
  { members, home, store }: Ledger,
  cuts: Cuts,
): Promise<SharedReach | undefined> {
  if (!members.membership) {
    return undefined;
  }
  const role = members.roster?.members.get(home)?.role;
  const theirs = ofMembers(cuts, home);
  const copies = await hostsCopiesOf(
    store,
    [...cuts.values()].map(({ entry }) => entry),
  );
  return {
    hasLeft: members.membership.hasLeft,
    isAdmitted: role !== undefined,
    isOwner: role === 'owner',
    ofMembers: theirs.length,
    ofHosts: theirs.filter(({ hash }) => copies.has(hash)).length,
  };
}

function ofMembers(cuts: Cuts, home: string): Entry[] {
  const entries = [...cuts.values()].map(({ entry }) => entry);
  return entries.filter((entry) => entry.synced && signerOf(entry) !== home);
}
