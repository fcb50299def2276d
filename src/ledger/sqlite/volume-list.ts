import type { Connection } from './connection';
import { FORMAT, FORMAT_WITHOUT_VOLUMES } from './format';
import type { Summary } from './summary';

/** A row of the table `volumes`. A volume counts from the moment that the database lists it. */
export interface Listing extends Summary {
  name: string;
  /** The CRC-32 of each page. */
  checksums: Uint8Array;
}

/** Oldest first. Together they hold every `seq` up to the last one's. */
export function readListings(sql: Connection): Listing[] {
  if (sql.format <= FORMAT_WITHOUT_VOLUMES) {
    return [];
  }
  return sql.rows(
    `SELECT first_seq AS firstSeq, last_seq AS lastSeq, first_time AS firstTime,
      last_time AS lastTime, name, checksums, filter FROM volumes ORDER BY first_seq`,
  );
}

/**
 * Lists a volume, in place of an earlier version of itself. The first one raises
 * the format, so that a Quipu that would not look into volumes refuses the store.
 */
export function list(sql: Connection, listing: Listing): void {
  const { firstSeq, lastSeq, firstTime, lastTime, name, checksums, filter } = listing;
  sql.script(`
    PRAGMA user_version = ${FORMAT};
    CREATE TABLE IF NOT EXISTS volumes (
      first_seq INTEGER PRIMARY KEY,
      last_seq INTEGER NOT NULL,
      first_time REAL NOT NULL,
      last_time REAL NOT NULL,
      name TEXT NOT NULL,       -- of its files in the folder "volumes"
      checksums BLOB NOT NULL,  -- the CRC-32 of each page
      filter BLOB NOT NULL      -- a Bloom filter of its hashes, artifacts, channels and verbs
    )`);
  sql.run('REPLACE INTO volumes VALUES (?, ?, ?, ?, ?, ?, ?)', [
    ...[firstSeq, lastSeq, firstTime, lastTime],
    ...[name, checksums, filter],
  ]);
}
