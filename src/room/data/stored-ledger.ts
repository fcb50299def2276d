import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../common/errors';
import { TrustedStore } from '../../ledger/members/trusted-store';
import { openSqliteStore } from '../../ledger/sqlite/sqlite-store';
import type { RoomOptions } from '../client';
import { ledgerFolder } from '../home';

export type LedgerSite = Pick<RoomOptions, 'home' | 'folder' | 'dist' | 'log'>;

export interface LedgerFacts {
  /** The room's folder. */
  room: string;
  /** The ledger's folder. It does not exist until the room is first opened. */
  path: string;
  records: number;
  /** Of all its files. */
  bytes: number;
}

/** Reads the ledger as it is at this moment, whoever holds the room, and changes nothing. */
export async function readStoredLedger<Result>(
  { home, folder, dist, log }: LedgerSite,
  read: (store: TrustedStore) => Promise<Result>,
): Promise<Result> {
  const directory = ledgerFolder(home, folder);
  const store = await openSqliteStore({ directory, dist, readOnly: true, log });
  try {
    return await read(new TrustedStore(store));
  } finally {
    await store.close();
  }
}

export async function readLedgerFacts(site: LedgerSite): Promise<LedgerFacts> {
  const directory = ledgerFolder(site.home, site.folder);
  const [records, bytes] = await Promise.all([
    readStoredLedger(site, (store) => store.count()),
    sizeOf(directory),
  ]);
  return { room: site.folder, path: directory, records, bytes };
}

export async function sizeOf(place: string): Promise<number> {
  try {
    const stats = await stat(place);
    if (!stats.isDirectory()) {
      return stats.size;
    }
    const names = await readdir(place);
    const sizes = await Promise.all(names.map((name) => sizeOf(path.join(place, name))));
    return sizes.reduce((sum, size) => sum + size, 0);
  } catch (error) {
    // A checkpoint renames its files while they are being counted.
    if (codeOf(error) === 'ENOENT') {
      return 0;
    }
    throw error;
  }
}
