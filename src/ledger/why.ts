import { isFileRecord } from './files/read-history';
import { compare } from './folds/order';
import { sortCauses } from './hash';
import { understand, type Hash, type StoredEntry } from './record';
import type { Store } from './store';

export interface Chain {
  /** The record and all that led to it, each once, newest first. */
  entries: StoredEntry[];
  /** Hashes that the chain names but the store does not hold. */
  missing: Hash[];
}

/**
 * The causes of a record, back to the message that prompted it.
 * What lies behind a message is only the conversation so far, so the walk ends there. Likewise it
 * does not go on from an edit to the earlier edits of its file.
 */
export async function why(store: Store, hash: Hash): Promise<Chain> {
  const entries: StoredEntry[] = [];
  const sought = new Set<Hash>();
  let next = [hash];
  while (next.length > 0) {
    next.forEach((each) => sought.add(each));
    const found = await store.get(next);
    entries.push(...found);
    next = sortCauses(found.flatMap(reasonsFor)).filter((cause) => !sought.has(cause));
  }
  entries.forEach((entry) => sought.delete(entry.hash));
  return { entries: entries.sort((a, b) => compare(b, a)), missing: [...sought] };
}

function reasonsFor(entry: StoredEntry): Hash[] {
  const record = understand(entry);
  const parents = record && isFileRecord(record) ? record.patch.parents : [];
  return entry.verb === 'channel.message'
    ? []
    : entry.caused_by.filter((cause) => !parents.includes(cause));
}
