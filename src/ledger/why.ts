import { isFileRecord } from './files/read-history';
import { compare } from './folds/order';
import { sortCauses } from './hash';
import { understand, type Entry, type Hash, type StoredEntry } from './record';
import type { Store } from './store';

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
export async function why(store: Store, ...hashes: Hash[]): Promise<Chain> {
  const entries: StoredEntry[] = [];
  const sought = new Set<Hash>();
  let next = [...new Set(hashes)];
  while (next.length > 0) {
    next.forEach((each) => sought.add(each));
    const found = await store.get(next);
    entries.push(...found);
    next = sortCauses(found.flatMap(reasonsFor)).filter((cause) => !sought.has(cause));
  }
  entries.forEach((entry) => sought.delete(entry.hash));
  return { entries: entries.sort((a, b) => compare(b, a)), missing: [...sought] };
}

/** Those of its causes that the chain goes on to. */
export function reasonsFor(entry: Entry): Hash[] {
  const record = understand(entry);
  const parents = record && isFileRecord(record) ? record.patch.parents : [];
  return entry.verb === 'channel.message' || entry.verb === 'rig.enabled'
    ? []
    : entry.caused_by.filter((cause) => !parents.includes(cause));
}
