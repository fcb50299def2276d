import { understand, type Interaction, type StoredEntry } from './record';
import type { Query, Store } from './store';

const PAGE_SIZE = 500;

export type Scan = Omit<Query, 'limit' | 'newestFirst' | 'arrivedAfter'>;

/** Every entry that matches, oldest first, fetched a page at a time. */
export async function* scan(store: Store, filter: Scan = {}): AsyncGenerator<StoredEntry> {
  let { after } = filter;
  for (;;) {
    const page = await store.query({ ...filter, after, limit: PAGE_SIZE });
    yield* page;
    const last = page.at(-1);
    if (!last || page.length < PAGE_SIZE) {
      return;
    }
    after = { time: last.time, hash: last.hash };
  }
}

/** Every entry that matches, also those that are erased or not understood. For few of them. */
export async function readEntries(store: Store, filter: Scan): Promise<StoredEntry[]> {
  const entries: StoredEntry[] = [];
  for await (const entry of scan(store, filter)) {
    entries.push(entry);
  }
  return entries;
}

/** The records that match and that this version understands. For filters that match few. */
export async function readAll(store: Store, filter: Scan): Promise<Interaction[]> {
  const records: Interaction[] = [];
  for await (const entry of scan(store, filter)) {
    const record = understand(entry);
    if (record) {
      records.push(record);
    }
  }
  return records;
}

/** The newest record that matches, if this version understands it. */
export async function readLatest(store: Store, filter: Scan): Promise<Interaction | undefined> {
  const [entry] = await store.query({ ...filter, newestFirst: true, limit: 1 });
  return entry && understand(entry);
}
