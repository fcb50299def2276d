import { Serial } from '../../common/serial';
import { entrySchema, type Entry, type Hash, type StoredEntry } from '../record';
import { storable } from '../storable';
import type { Query, Store, Wipe } from '../store';
import { parseAddress } from './address';
import { Connection, type Statement, type Timeouts } from './connection';
import { DatabaseFailure } from './failure';
import { Feed, type FeedPage } from './feed';
import { Leases } from './leases';
import { ROW_JSON, toStored, type StoredRow } from './row';
import { CHANNEL } from './schema';
import { select } from './select';
import { Witnesses } from './witnesses';
import { Writer } from './writer';

/** A read is small, and the first to learn that the server is gone. */
const READ_TIMEOUTS: Timeouts = { lockMs: 15_000, patienceMs: 20_000 };
const WRITE_TIMEOUTS: Timeouts = { lockMs: 15_000, patienceMs: 60_000 };
const ROOM_NAME = /^[^\p{Cc}\p{Surrogate}]{1,200}$/u;
const HASH = /^[0-9a-f]{64}$/;

export interface PostgresStoreOptions extends Partial<Timeouts> {
  url: string;
  /** One database holds any number of rooms. */
  room: string;
}

export interface Listener {
  /** Another may have written. Not every change is told, so read now and then all the same. */
  onWake(): void;
  /** The connection was closed, or a read has found it silent. Listen again, then read. */
  onLost(failure: DatabaseFailure): void;
}

/** What the database says of a room's beginning. Like all that it says, it is to be checked. */
export interface Founding {
  /** The key that first shared the room. */
  founder: string;
  /** The record with which it did. */
  founding: Hash;
}

/**
 * One room of a shared ledger. A call fails while the database is away, and the next one connects
 * again. Reads have a connection of their own, so that they never wait behind a long push.
 */
export class PostgresStore implements Store {
  readonly feed: Feed;
  readonly leases: Leases;
  readonly #room: string;
  readonly #reads: Connection;
  readonly #writes: Connection;
  readonly #writer: Writer;
  readonly #changes = new Serial();
  #closed: Promise<void> | undefined;

  /** Connects only when first used. */
  constructor({ url, room, ...timeouts }: PostgresStoreOptions) {
    if (!ROOM_NAME.test(room)) {
      throw new DatabaseFailure(
        'other',
        "A shared room's name is one line of 1 to 200 characters.",
      );
    }
    const address = parseAddress(url);
    const witnesses = new Witnesses();
    this.#room = room;
    this.#reads = new Connection(address, { ...READ_TIMEOUTS, ...timeouts });
    this.#writes = new Connection(address, { ...WRITE_TIMEOUTS, ...timeouts });
    this.#writer = new Writer(this.#writes, room, witnesses);
    this.feed = new Feed(this.#reads, room, witnesses);
    this.leases = new Leases(this.#reads, room);
  }

  /** Undefined until somebody has shared the room. */
  async founding(): Promise<Founding | undefined> {
    const [row] = await this.#reads.rows<Founding>({
      text: `SELECT left(founder, 200) AS founder, left(founding, 200) AS founding
        FROM quipu.rooms WHERE room = $1`,
      values: [this.#room],
    });
    return row;
  }

  /** Answers with the founding that stands, which is another's if that one was first. */
  async found(proposed: Founding): Promise<Founding> {
    await this.#reads.rows({
      text: 'INSERT INTO quipu.rooms VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
      values: [this.#room, proposed.founder, proposed.founding],
    });
    return (await this.founding()) ?? this.found(proposed);
  }

  /** Resolves once it is listening, so a read that follows leaves no gap. It lasts until it is lost. */
  async listen(listener: Listener): Promise<void> {
    await this.#reads.rows({ text: `LISTEN ${CHANNEL}` });
    const subscriptions = [
      this.#reads.notified.on(({ payload, processId }) => {
        if (payload === this.#room && processId !== this.#writes.processId) {
          listener.onWake();
        }
      }),
      this.#reads.lost.on((failure) => {
        subscriptions.forEach((subscription) => subscription.dispose());
        listener.onLost(failure);
      }),
    ];
  }

  /** An entry that verifies also replaces a row of its hash that does not, and counts as new. */
  append(entries: Entry[]): Promise<StoredEntry[]> {
    return this.#change(() => this.#writer.append(entries.map(storable)));
  }

  /**
   * Puts these in place of whatever has their hashes, even of a row that is marked as erased. Only
   * the caller can know that the erasure was not binding.
   */
  overwrite(entries: Entry[]): Promise<void> {
    return this.#change(() => this.#writer.overwrite(entries.map(storable)));
  }

  /** It reaches the rows. PostgreSQL keeps their old versions until it vacuums, and in its WAL. */
  erase(wipes: Wipe[]): Promise<void> {
    return this.#change(() => this.#writer.erase(wipes));
  }

  get(hashes: Hash[]): Promise<StoredEntry[]> {
    return this.#entries({
      text: `SELECT ${ROW_JSON} AS row FROM quipu.records AS found
        WHERE room = $1 AND hash = ANY($2) ORDER BY time, hash`,
      values: [this.#room, hashes.filter((hash) => HASH.test(hash))],
    });
  }

  query(query: Query): Promise<StoredEntry[]> {
    return this.#entries(select(this.#room, query));
  }

  count(): Promise<number> {
    return this.#number('SELECT count(*) AS number FROM quipu.records WHERE room = $1');
  }

  async complete(prefix: string, limit: number): Promise<Hash[]> {
    if (!HASH.test(prefix.padEnd(64, '0'))) {
      return [];
    }
    const rows = await this.#reads.rows<{ hash: Hash }>({
      text: `SELECT hash FROM quipu.records WHERE room = $1 AND hash BETWEEN $2 AND $3
        ORDER BY hash LIMIT $4`,
      values: [this.#room, prefix.padEnd(64, '0'), prefix.padEnd(64, 'f'), limit],
    });
    return rows.map(({ hash }) => hash);
  }

  latestTime(channels: string[], hashes: Hash[]): Promise<number> {
    const text = `SELECT max(time) AS number FROM quipu.records
      WHERE room = $1 AND (channel = ANY($2) OR hash = ANY($3))`;
    return this.#number(text, channels, hashes);
  }

  /** Names the rows that are no entries, which `get` and `query` leave out. */
  async check(): Promise<string[]> {
    const feed = new Feed(this.#reads, this.#room, new Witnesses());
    const faults: string[] = [];
    let page: FeedPage | undefined;
    do {
      page = await feed.read(page?.cursor);
      for (const { hash, entry, fault = 'is not a record' } of page.rows) {
        if (!entrySchema.safeParse(entry).success) {
          faults.push(`The database's row ${JSON.stringify(hash)} ${fault}.`);
        }
      }
    } while (page.remaining > 0);
    return faults;
  }

  /** Waits for the changes that have begun. */
  close(): Promise<void> {
    this.#closed ??= this.#changes.drained().then(() => this.abort());
    return this.#closed;
  }

  /** Closes without waiting for a database that may never answer. */
  abort(): void {
    this.#closed ??= Promise.resolve();
    this.#reads.close();
    this.#writes.close();
  }

  #change<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#closed
      ? Promise.reject(new Error('The ledger is closed.'))
      : this.#changes.run(work);
  }

  async #entries(statement: Statement): Promise<StoredEntry[]> {
    const rows = await this.#reads.rows<{ row: StoredRow | null }>(statement);
    return rows.flatMap(({ row }) => toStored(row) ?? []);
  }

  async #number(text: string, ...values: unknown[]): Promise<number> {
    const [row] = await this.#reads.rows<{ number: string | null }>({
      text,
      values: [this.#room, ...values],
    });
    return Number(row?.number ?? 0);
  }
}
