import { isFileRecord } from './files/read-history';
import { compare } from './folds/order';
import { sortCauses } from './hash';
import { understand, type Entry, type Hash, type StoredEntry } from './record';
import type { Store } from './store';

/** Fewer take more trips to the store, and more read records that turn out to be too old. */
const FOLLOWED_AT_ONCE = 10;

export interface Chain {
  /** The records and all that led to them, each once, newest first. */
  entries: StoredEntry[];
  /** Hashes that the chain names but the store does not hold. */
  missing: Hash[];
}

/**
 * The causes of some records, back to the messages that prompted them.
 * What lies behind a message is only the conversation so far, so the walk ends there. Likewise it
 * does not go on from an edit to the earlier edits of its file, nor from a rig's consent to older ones.
 */
export function why(store: Store, ...hashes: Hash[]): Promise<Chain> {
  return walk(store, hashes, (waiting) => waiting);
}

/**
 * Enough of a record's chain to have its `most` newest entries, and more only if it is longer.
 * A cause is older than its effect, so nothing behind an older entry can be among those.
 */
export function startOfChain(store: Store, hash: Hash, most: number): Promise<Chain> {
  return walk(store, [hash], (waiting, entries) => {
    const newest = new Set(entries.slice(0, most));
    return waiting.filter((entry) => newest.has(entry)).slice(0, FOLLOWED_AT_ONCE);
  });
}

/** Of the entries whose reasons are unread, `choose` picks those to go on from. Both are newest first. */
async function walk(
  store: Store,
  hashes: Hash[],
  choose: (waiting: StoredEntry[], entries: StoredEntry[]) => StoredEntry[],
): Promise<Chain> {
  let entries = (await store.get([...new Set(hashes)])).sort(newestFirst);
  const sought = new Set(hashes);
  const followed = new Set<StoredEntry>();
  for (let next = entries; next.length > 0;) {
    next.forEach((entry) => followed.add(entry));
    const causes = sortCauses(next.flatMap(reasonsFor)).filter((cause) => !sought.has(cause));
    causes.forEach((cause) => sought.add(cause));
    if (causes.length > 0) {
      entries = [...entries, ...(await store.get(causes))].sort(newestFirst);
    }
    next = choose(
      entries.filter((entry) => !followed.has(entry)),
      entries,
    );
  }
  entries.forEach((entry) => sought.delete(entry.hash));
  return { entries, missing: [...sought] };
}

function newestFirst(a: Entry, b: Entry): number {
  return compare(b, a);
}

/** Those of its causes that the chain goes on to. */
export function reasonsFor(entry: Entry): Hash[] {
  const record = understand(entry);
  const parents = record && isFileRecord(record) ? record.patch.parents : [];
  return entry.verb === 'channel.message' || entry.verb === 'rig.enabled'
    ? []
    : entry.caused_by.filter((cause) => !parents.includes(cause));
}
