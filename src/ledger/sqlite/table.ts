import type { SqlJsStatic, SqlValue } from 'sql.js';
import { horizon, type Position } from '../folds/order';
import { fingerprint } from '../identity';
import type { Hash } from '../record';
import type { Query, Wipe } from '../store';
import { Connection } from './connection';
import type { PackedEntry } from './patches';
import {
  extraColumn,
  patchColumn,
  signatureColumn,
  toEntry,
  type PackedStoredEntry,
  type Row,
} from './row';
import { SCHEMA } from './schema';
import { select, selectArtifacts, type TableQuery } from './select';

const HASHES = 'SELECT unhex(value) FROM json_each(?)';
const IS_DROPPED = `seq BETWEEN ? AND ? AND hash NOT IN (${HASHES})`;
const IS_SYNCED = "extra ->> 'synced' IS NOT NULL";

export type Outcome = 'new' | 'adopted' | 'earlier' | 'known';
export type Place = Position & { seq: number };

/** Whether `Table.add` would answer anything but `known` for an entry that it holds. */
export function wouldChange(entry: PackedEntry, held: PackedEntry): boolean {
  if (entry.synced) {
    return held.imported === true && !held.synced;
  }
  return (held.imported === true && !entry.imported) || entry.time < held.time;
}

/** The entries of one database. It knows nothing of files. */
export class Table {
  readonly sql: Connection;
  /** The names and authors of the present transaction, whose entries mostly share them. */
  #ids: Map<string, number> | undefined;

  constructor(sqlite: SqlJsStatic, bytes?: Uint8Array) {
    this.sql = new Connection(sqlite, bytes);
    if (!bytes) {
      this.sql.script(SCHEMA);
    }
  }

  get lastSeq(): number {
    return this.#number('SELECT max(seq) FROM entries');
  }

  get lastTime(): number {
    return this.#number('SELECT max(time) FROM entries');
  }

  transaction<Result>(work: () => Result): Result {
    this.#ids = new Map();
    try {
      return this.sql.transaction(work);
    } finally {
      this.#ids = undefined;
    }
  }

  /**
   * Adding an entry again changes nothing, so a journal can be replayed over any later state.
   * A new one is numbered after its own entries, and after `lastSealed`.
   */
  add(entry: PackedEntry, lastSealed: number): Outcome {
    const [heldTime] = this.sql.values<number>('SELECT time FROM entries WHERE hash = unhex(?)', [
      entry.hash,
    ]);
    if (heldTime === undefined) {
      this.insert(entry, Math.max(this.lastSeq, lastSealed) + 1);
      return 'new';
    }
    if (entry.synced) {
      return this.#markSynced(entry) ? 'adopted' : 'known';
    }
    const isAdopted = !entry.imported && this.#adopt(entry);
    if (entry.time >= heldTime) {
      return isAdopted ? 'adopted' : 'known';
    }
    this.sql.run('UPDATE entries SET time = ?, author = ?, signature = ? WHERE hash = unhex(?)', [
      ...this.#envelope(entry),
      entry.hash,
    ]);
    return isAdopted ? 'adopted' : 'earlier';
  }

  /** For an entry and a `seq` that it does not hold. */
  insert(entry: PackedEntry, seq: number): void {
    this.sql.run(
      `INSERT INTO entries (seq, time, author, signature, channel, verb, effect, v, artifact, anchor,
        patch, extra, hash, patch_hash, caused_by)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unhex(?), unhex(?), unhex(?))`,
      [
        seq,
        ...this.#envelope(entry),
        this.#nameId(entry.channel),
        this.#nameId(entry.verb),
        this.#nameId(entry.effect),
        entry.v,
        entry.target.artifact,
        entry.target.anchor,
        patchColumn(entry),
        extraColumn(entry),
        entry.hash,
        entry.patch_hash,
        entry.caused_by.join(''),
      ],
    );
  }

  /** Holds an entry of another table just as it is there, in place of any with its `seq`. */
  put(entry: PackedStoredEntry): void {
    this.sql.run('DELETE FROM entries WHERE seq = ?', [entry.seq]);
    this.insert(entry, entry.seq);
  }

  /** Drops the entries from one `seq` to another, but those with the `kept` hashes. */
  drop(first: number, last: number, kept: Hash[]): void {
    const parameters = [first, last, JSON.stringify(kept)];
    this.sql.run(`DELETE FROM entries WHERE ${IS_DROPPED}`, parameters);
  }

  /** The same for nearly all entries: emptying a table takes far less time than deleting its rows. */
  dropMost(first: number, last: number, kept: Hash[]): void {
    const parameters = [first, last, JSON.stringify(kept)];
    this.sql.script('CREATE TEMP TABLE staying AS SELECT * FROM entries WHERE false');
    this.sql.run(`INSERT INTO staying SELECT * FROM entries WHERE NOT (${IS_DROPPED})`, parameters);
    this.sql.script(`
      DELETE FROM entries;
      INSERT INTO entries SELECT * FROM staying;
      DROP TABLE staying;
      DELETE FROM authors WHERE id NOT IN (SELECT author FROM entries);
      DELETE FROM names WHERE id NOT IN (
        SELECT channel FROM entries UNION SELECT verb FROM entries UNION SELECT effect FROM entries
      );
    `);
  }

  seqsUpTo(last: number): number[] {
    return this.sql.values('SELECT seq FROM entries WHERE seq <= ?', [last]);
  }

  hashStarts(digits: number): string[] {
    return this.sql.texts('SELECT substr(hex(hash), 1, ?) FROM entries', [digits]);
  }

  /** 0 if it does not hold the hash. */
  seqOf(hash: Hash): number {
    return this.#number('SELECT seq FROM entries WHERE hash = unhex(?)', [hash]);
  }

  erase({ hash, ...erased }: Wipe): void {
    this.sql.run(
      `UPDATE entries SET patch = 'null', extra = json_set(coalesce(extra, '{}'), '$.erased', json(?))
        WHERE hash = unhex(?)`,
      [JSON.stringify(erased), hash],
    );
  }

  /** Those of the hashes that it holds without a patch, unless only a database has said so. */
  withoutPatch(hashes: Hash[]): Hash[] {
    return this.sql.values(
      `SELECT lower(hex(hash)) FROM entries WHERE hash IN (${HASHES}) AND patch = 'null'
        AND NOT (${IS_SYNCED} AND extra ->> 'erased' IS NULL)`,
      [JSON.stringify(hashes)],
    );
  }

  /** Builds the database afresh, so that no free page or gap in one has what a row once held. */
  vacuum(): void {
    this.sql.script('VACUUM');
  }

  get(hashes: Hash[]): PackedStoredEntry[] {
    const sql = `SELECT seq FROM entries WHERE hash IN (${HASHES}) ORDER BY time, hash`;
    return this.at(this.sql.values(sql, [JSON.stringify(hashes)]));
  }

  query(query: Query): PackedStoredEntry[] {
    const { sql, parameters } = select(query);
    return this.at(this.sql.values(sql, parameters));
  }

  places(query: TableQuery): Place[] {
    const { sql, parameters } = select(query);
    return this.sql.rows(`SELECT seq, time, lower(hex(hash)) AS hash FROM (${sql})`, parameters);
  }

  artifacts(query: TableQuery): string[] {
    const { sql, parameters } = selectArtifacts(query);
    return this.sql.texts(sql, parameters);
  }

  /** Rows are fetched only once chosen, so that sorting never carries patches around. */
  at(seqs: number[]): PackedStoredEntry[] {
    const sql = `SELECT records.* FROM json_each(?) AS chosen
      CROSS JOIN records ON seq = chosen.value ORDER BY chosen.rowid`;
    return seqs.length > 0 ? this.sql.rows<Row>(sql, [JSON.stringify(seqs)]).map(toEntry) : [];
  }

  complete(prefix: string, limit: number): Hash[] {
    return this.sql.values(
      `SELECT lower(hex(hash)) FROM entries WHERE hash BETWEEN unhex(?) AND unhex(?)
        ORDER BY hash LIMIT ?`,
      [prefix.padEnd(64, '0'), prefix.padEnd(64, 'f'), limit],
    );
  }

  latestTime(channels: string[], hashes: Hash[], except: number[] = []): number {
    const inChannel = (channel: string): number =>
      this.#number(
        `SELECT time FROM entries WHERE channel = (SELECT id FROM names WHERE name = ?)
          AND NOT ${IS_SYNCED} AND seq NOT IN (SELECT value FROM json_each(?))
          ORDER BY time DESC LIMIT 1`,
        [channel, JSON.stringify(except)],
      );
    // The plus keeps SQLite from walking the index of time in search of the hashes.
    const amongHashes = this.#number(
      `SELECT max(+time) FROM entries WHERE hash IN (${HASHES})
        AND NOT (${IS_SYNCED} AND +time > ?)`,
      [JSON.stringify(hashes), horizon()],
    );
    return Math.max(amongHashes, ...channels.map(inChannel));
  }

  patchesApart(): Hash[] {
    return this.sql.values(
      'SELECT DISTINCT lower(hex(patch_hash)) FROM entries WHERE patch IS NULL',
    );
  }

  /** What SQLite itself finds wrong. */
  check(): string[] {
    return this.sql.values<string>('PRAGMA integrity_check').filter((line) => line !== 'ok');
  }

  export(): Uint8Array {
    return this.sql.export();
  }

  close(): void {
    this.sql.close();
  }

  /** Equal records merge, so an imported one would otherwise swallow the same deed done here. */
  #adopt(entry: PackedEntry): boolean {
    const sql = `UPDATE entries
      SET patch = iif(${IS_SYNCED} AND extra ->> 'erased' IS NULL, ?, patch),
        extra = json_remove(extra, '$.imported', '$.synced', '$.importedFirst')
      WHERE hash = unhex(?) AND extra ->> 'imported' RETURNING seq`;
    return this.#number(sql, [patchColumn(entry), entry.hash]) > 0;
  }

  #markSynced({ hash }: PackedEntry): boolean {
    const sql = `UPDATE entries
      SET extra = json_set(extra, '$.synced', json('true'), '$.importedFirst', json('true'))
      WHERE hash = unhex(?) AND extra ->> 'imported' AND NOT ${IS_SYNCED} RETURNING seq`;
    return this.#number(sql, [hash]) > 0;
  }

  #envelope(entry: PackedEntry): SqlValue[] {
    return [entry.time, this.#authorId(entry), signatureColumn(entry.signature)];
  }

  #nameId(name: string): number {
    return this.#idOf(
      `name ${name}`,
      () =>
        this.#number('SELECT id FROM names WHERE name = ?', [name]) ||
        this.#number('INSERT INTO names (name) VALUES (?) RETURNING id', [name]),
    );
  }

  #authorId({ actor, role, key }: PackedEntry): number {
    const author = [actor, role, key];
    return this.#idOf(
      JSON.stringify(author),
      () =>
        this.#number('SELECT id FROM authors WHERE actor = ? AND role = ? AND key = ?', author) ||
        this.#number(
          'INSERT INTO authors (actor, role, key, home) VALUES (?, ?, ?, ?) RETURNING id',
          [...author, fingerprint(key)],
        ),
    );
  }

  #idOf(key: string, findOrAdd: () => number): number {
    const id = this.#ids?.get(key) ?? findOrAdd();
    this.#ids?.set(key, id);
    return id;
  }

  /** 0 for no row and for NULL. */
  #number(sql: string, parameters: SqlValue[] = []): number {
    return this.sql.values<number | null>(sql, parameters)[0] ?? 0;
  }
}
