import type { SqlJsStatic } from 'sql.js';
import { FORMAT } from './format';
import type { PackedStoredEntry } from './row';
import { writeShapes } from './shapes';
import { summarize } from './summary';
import { Table } from './table';
import { writeVolume } from './volume-folder';
import type { Listing } from './volume-list';

/**
 * Writes a volume with the entries of a database, which is the recent one or an earlier version of
 * the volume. Each of `changed` takes the place of the entry with its `seq`.
 */
export function seal(
  sqlite: SqlJsStatic,
  folder: string,
  database: Uint8Array,
  changed: PackedStoredEntry[] = [],
): Listing {
  const table = new Table(sqlite, database);
  try {
    table.transaction(() => changed.forEach((entry) => table.put(entry)));
    table.sql.script(`
      PRAGMA user_version = ${FORMAT};
      PRAGMA application_id = 0;
      DROP TABLE IF EXISTS volumes;
      CREATE INDEX IF NOT EXISTS patches_apart ON entries (patch_hash) WHERE patch IS NULL;
    `);
    writeShapes(table.sql);
    // An erasure rewrites only the volume that has the record, so no other may have a trace of it.
    table.vacuum();
    return writeVolume(folder, summarize(table.sql), table.export());
  } finally {
    table.close();
  }
}
