import { groupBy } from '../common/group-by';
import { erasedBy, erasureArtifactFor, isErasure } from './erasure';
import { isOwed, type Rights } from './erasure-rights';
import { outcomeOf, sharedWipes } from './erasure-wipes';
import { readEntries } from './reader';
import type { Entry, Hash } from './record';
import type { Store, Wipe } from './store';

const RECORDS_PER_READ = 200;

/** How the records that erasures name compare with what those say. */
export interface Review {
  /** By the hash of a record, the erasure that it is erased by once the `wipes` are done. */
  erased: Map<Hash, Hash>;
  wipes: Wipe[];
  /** What a shared room's database is to be without. */
  shared: Wipe[];
  /** Records that were made here and that a member has erased. */
  owed: Hash[];
}

/** By the hash of the record that they name, oldest first. Without `records`, all of them. */
export async function readErasures(store: Store, records?: Hash[]): Promise<Map<Hash, Entry[]>> {
  const artifacts = records?.map(erasureArtifactFor);
  const entries = await readEntries(store, { verbs: ['record.erased'], artifacts });
  return groupBy(entries.filter(isErasure), erasedBy);
}

/** It changes nothing. The store must not leave unverified records out, since they hold words too. */
export async function review(
  store: Store,
  byRecord: Map<Hash, Entry[]>,
  home: string,
  rights: Rights,
): Promise<Review> {
  const found: Review = { erased: new Map(), wipes: [], shared: [], owed: [] };
  const hashes = [...byRecord.keys()];
  while (hashes.length > 0) {
    for (const entry of await store.get(hashes.splice(0, RECORDS_PER_READ))) {
      const erasures = byRecord.get(entry.hash) ?? [];
      const outcome = outcomeOf(entry, erasures, home, rights);
      if (outcome.by) {
        found.erased.set(entry.hash, outcome.by);
      }
      found.wipes.push(...outcome.wipes);
      found.shared.push(...sharedWipes(entry, erasures, outcome, rights));
      if (isOwed(entry, erasures, rights)) {
        found.owed.push(entry.hash);
      }
    }
  }
  return found;
}
