import type { SqlJsStatic } from 'sql.js';
import { attempt } from '../../common/attempt';
import type { Connection } from './connection';
import { FORMAT } from './format';
import type { PackedStoredEntry } from './row';
import { remove } from './scrub';
import { writeShapes } from './shapes';
import { summarize } from './summary';
import { Table } from './table';
import { filesOfVolume } from './volume-files';
import { writeVolume } from './volume-folder';
import type { Listing } from './volume-list';

/** About what a row takes with its indexes, apart from its patch. */
const ROW_BYTES = 410;

/** All that it takes to write volumes, so that another thread can. */
export interface SealingJob {
  folder: string;
  /** The recent database, or an earlier version of the volume. */
  database: Uint8Array;
  /** Entries before this one belong to other volumes. */
  firstSeq: number;
  /** Each takes the place of the entry with its `seq`. */
  changed: PackedStoredEntry[];
  /** Into how many volumes of about one size. */
  volumes: number;
}

/** Writes all of the volumes or none. */
export function seal(sqlite: SqlJsStatic, job: SealingJob): Listing[] {
  const table = new Table(sqlite, job.database);
  try {
    table.sql.run('DELETE FROM entries WHERE seq < ?', [job.firstSeq]);
    table.transaction(() => job.changed.forEach((entry) => table.put(entry)));
    return job.volumes > 1 ? writeParts(sqlite, table, job) : [write(table, job.folder)];
  } finally {
    table.close();
  }
}

function write(table: Table, folder: string): Listing {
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
}

function writeParts(sqlite: SqlJsStatic, whole: Table, { folder, volumes }: SealingJob): Listing[] {
  const ranges = rangesOf(whole.sql, volumes);
  const file = whole.sql.share();
  const listings: Listing[] = [];
  try {
    for (const { first, last } of ranges) {
      const part = new Table(sqlite);
      try {
        copyRange(part.sql, file, first, last);
        listings.push(write(part, folder));
      } finally {
        part.close();
      }
    }
    return listings;
  } catch (error) {
    attempt(() => remove(listings.flatMap(({ name }) => filesOfVolume(folder, name))));
    throw error;
  }
}

function rangesOf(sql: Connection, count: number): { first: number; last: number }[] {
  const size = `${ROW_BYTES} + coalesce(octet_length(patch), 0)`;
  const [total = 0] = sql.values<number>(`SELECT sum(${size}) FROM entries`);
  return sql.rows(
    `SELECT min(seq) AS first, max(seq) AS last
      FROM (SELECT seq, sum(${size}) OVER (ORDER BY seq) AS upTo FROM entries)
      GROUP BY CAST((upTo - 1) / ? AS INTEGER) ORDER BY first`,
    [Math.ceil(total / count)],
  );
}

function copyRange(sql: Connection, file: string, first: number, last: number): void {
  sql.script(`
    ATTACH '${file}' AS whole;
    INSERT INTO entries SELECT * FROM whole.entries WHERE seq BETWEEN ${first} AND ${last};
    INSERT INTO names SELECT * FROM whole.names;
    INSERT INTO authors SELECT * FROM whole.authors;
    DETACH whole;
  `);
}
