import type { StoredEntry } from '../ledger/record';
import type { Store } from '../ledger/store';

/** The entry that the store got last, whatever its time. */
export async function lastArrival(store: Store): Promise<StoredEntry | undefined> {
  const [last] = await store.query({ arrivedAfter: 0, newestFirst: true, limit: 1 });
  return last;
}
