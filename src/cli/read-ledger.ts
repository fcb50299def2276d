import path from 'node:path';
import { openSqliteStore } from '../ledger/sqlite/sqlite-store';
import type { Store } from '../ledger/store';
import { roomStorage } from '../room/home';
import type { Invocation } from './command';

/** Opens the room's store read-only, which works while another process holds the room. */
export async function readLedger<Result>(
  { home, folder, dist, log }: Invocation,
  read: (store: Store) => Promise<Result>,
): Promise<Result> {
  const directory = path.join(roomStorage(home, folder), 'ledger');
  const store = await openSqliteStore({ directory, dist, readOnly: true, log });
  try {
    return await read(store);
  } finally {
    await store.close();
  }
}
