import { isErasureOf } from '../erasure';
import type { Entry, Hash, StoredEntry } from '../record';
import type { Wipe } from '../store';
import { ownFaults } from '../verify';
import { batchesOf } from './batches';
import type { Connection } from './connection';
import { DatabaseFailure } from './failure';
import { RECORD_COLUMNS, ROW_JSON, toRow, toStored, WRITTEN_COLUMNS, type StoredRow } from './row';
import { IS_KNOWN_VERSION, refuseNewer, VERSION } from './schema';
import type { Witnesses } from './witnesses';

const ATTEMPTS = 20;

const of = (table: string, columns: string[]): string =>
  columns.map((column) => `${table}.${column}`).join(', ');

/**
 * Answers with the rows that it inserted, and with those that were there just so, which have no
 * `seq`. Numbers are drawn in the order given, but rows go in by hash: two writers then take their
 * locks in the same order, and cannot deadlock. Tables of a newer version get none.
 */
const INSERT = `
  WITH given AS MATERIALIZED (
    SELECT given.*, (
      SELECT (${of('held', RECORD_COLUMNS)}) IS NOT DISTINCT FROM (${of('given', RECORD_COLUMNS)})
        AND (given.imported OR NOT held.imported)
      FROM quipu.records AS held WHERE held.hash = given.hash AND held.room = $1
    ) AS same
    FROM json_populate_recordset(NULL::quipu.records, $2) AS given
  ), fresh AS MATERIALIZED (
    SELECT *, nextval('quipu.records_seq_seq') AS drawn FROM given
    WHERE same IS NULL AND ${IS_KNOWN_VERSION}
  ), added AS (
    INSERT INTO quipu.records (room, seq, hash, ${WRITTEN_COLUMNS.join(', ')})
    SELECT $1, drawn, hash, ${WRITTEN_COLUMNS.join(', ')} FROM fresh ORDER BY hash
    ON CONFLICT DO NOTHING RETURNING hash, seq, arrived, tx
  )
  SELECT hash, seq, extract(epoch FROM arrived)::text AS arrived, tx FROM added
  UNION ALL SELECT hash, NULL, NULL, NULL FROM given WHERE same`;

const HELD = `SELECT seq, tx, ${ROW_JSON} AS row FROM quipu.records AS found
  WHERE room = $1 AND hash = $2`;

/** Only if the row is still the one that was judged, or if no transaction is named. */
const REPLACE = `UPDATE quipu.records AS held
  SET (${WRITTEN_COLUMNS.join(', ')}, erased) = (${of('given', WRITTEN_COLUMNS)}, given.erased)
  FROM json_populate_record(NULL::quipu.records, $2) AS given
  WHERE held.room = $1 AND held.hash = given.hash AND ($3::xid8 IS NULL OR held.tx = $3)
  RETURNING held.seq`;

const UNERASED = `SELECT wipe.hash, wipe.erased FROM unnest($2::text[], $3::text[]) AS wipe (hash, erased)
  WHERE (SELECT patch IS NOT NULL OR erased IS DISTINCT FROM wipe.erased
    FROM quipu.records WHERE room = $1 AND hash = wipe.hash)`;

const ERASE = 'UPDATE quipu.records SET patch = NULL, erased = $3 WHERE room = $1 AND hash = $2';

interface Inserted {
  hash: Hash;
  seq: string | null;
  arrived: string;
  tx: string;
}

interface Held {
  seq: number;
  tx: string;
  /** Undefined if the row is none. */
  entry: StoredEntry | undefined;
}

/** All that changes a room's records. No statement waits for a lock while it holds a later one. */
export class Writer {
  constructor(
    private readonly connection: Connection,
    private readonly room: string,
    private readonly witnesses: Witnesses,
  ) {}

  async append(entries: Entry[]): Promise<StoredEntry[]> {
    const added: StoredEntry[] = [];
    for (const batch of batchesOf(entries)) {
      const outcomes = await this.#insert(batch.json);
      for (const entry of batch.entries) {
        const seq = outcomes.has(entry.hash) ? outcomes.get(entry.hash) : await this.#settle(entry);
        if (seq !== undefined) {
          added.push({ ...entry, patch: entry.patch ?? null, seq });
        }
      }
    }
    return added;
  }

  async overwrite(entries: Entry[]): Promise<void> {
    for (const entry of entries) {
      if (!(await this.#replace(entry, null))) {
        await this.append([entry]);
      }
    }
  }

  /** Members repeat each other's erasures, so most are found done. */
  async erase(wipes: Wipe[]): Promise<void> {
    const marks = wipes.map(({ by, remains }) => JSON.stringify({ by, remains }));
    const due = await this.connection.rows<{ hash: Hash; erased: string }>({
      text: UNERASED,
      values: [this.room, wipes.map(({ hash }) => hash), marks],
    });
    if (due.length > 0) {
      await this.#refuseNewer();
    }
    for (const { hash, erased } of due) {
      await this.connection.rows({ text: ERASE, values: [this.room, hash, erased] });
    }
  }

  async #insert(json: string): Promise<Map<Hash, number | undefined>> {
    const rows = await this.connection.rows<Inserted>({
      name: 'insert',
      text: INSERT,
      values: [this.room, json],
    });
    const [first] = rows;
    if (first?.seq) {
      this.witnesses.add({ seq: first.seq, arrived: first.arrived }, first.tx);
    }
    return new Map(rows.map(({ hash, seq }) => [hash, seq === null ? undefined : Number(seq)]));
  }

  /** For an entry whose hash another row has. Answers with its `seq` if it counts as new. */
  async #settle(entry: Entry): Promise<number | undefined> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const held = await this.#held(entry.hash);
      if (!held) {
        await this.#refuseNewer();
        const seq = (await this.#insert(JSON.stringify([toRow(entry)]))).get(entry.hash);
        if (seq !== undefined) {
          return seq;
        }
        continue;
      }
      const kept = held.entry && (await this.#mayStay(held.entry, entry)) ? held.entry : undefined;
      const next = kept ? merged(kept, entry) : entry;
      if (next === kept) {
        return undefined;
      }
      if (await this.#replace(next, held.tx)) {
        return !kept || (kept.imported && !entry.imported) ? held.seq : undefined;
      }
    }
    throw new DatabaseFailure('busy', `The row of record ${entry.hash} keeps changing.`);
  }

  /** A forger can take a record's hash first, or spoil its row. The real record then replaces it. */
  async #mayStay(held: Entry, given: Entry): Promise<boolean> {
    if (!isSound(given, { mayLackPatch: true })) {
      return true;
    }
    const erasure = held.erased && (await this.#held(held.erased.by))?.entry;
    const isErased =
      erasure !== undefined &&
      isErasureOf(erasure, held) &&
      isSound(erasure, { mayLackPatch: true });
    return isSound(held, { mayLackPatch: isErased || given.patch === null });
  }

  async #held(hash: Hash): Promise<Held | undefined> {
    const [found] = await this.connection.rows<{ seq: string; tx: string; row: StoredRow | null }>({
      text: HELD,
      values: [this.room, hash],
    });
    return found && { seq: Number(found.seq), tx: found.tx, entry: toStored(found.row) };
  }

  async #replace(entry: Entry, tx: string | null): Promise<boolean> {
    const row = { ...toRow(entry), erased: entry.erased && JSON.stringify(entry.erased) };
    const values = [this.room, JSON.stringify(row), tx];
    await this.#refuseNewer();
    return (await this.connection.rows({ text: REPLACE, values })).length > 0;
  }

  /** A later Quipu may have changed the tables since this connection was made. */
  async #refuseNewer(): Promise<void> {
    const [row] = await this.connection.rows<{ version: number | null }>({ text: VERSION });
    refuseNewer(row?.version ?? null);
  }
}

/** `held` itself if the other adds nothing to it. */
function merged(held: Entry, given: Entry): Entry {
  const { time, key, signature } = given;
  const isEarlier =
    time < held.time &&
    (isSound(given, { mayLackPatch: true }) || !isSound(held, { mayLackPatch: true }));
  const dated = isEarlier ? { ...held, time, key, signature } : held;
  const unmarked = { imported: undefined, synced: undefined };
  return held.imported && !given.imported ? { ...dated, ...unmarked } : dated;
}

function isSound(entry: Entry, options: { mayLackPatch: boolean }): boolean {
  try {
    return [...ownFaults(entry, options)].length === 0;
  } catch {
    // A patch with no canonical form, such as a number out of range.
    return false;
  }
}
