import type { Log } from '../../common/log';
import type { Entry, Hash, StoredEntry } from '../record';
import type { Span } from '../spans';
import { storable } from '../storable';
import type { Query, Store, Wipe } from '../store';
import { makeFolder } from './files';
import { acquireLease, type Lease } from './lease';
import { refuseNewerStore } from './snapshot';
import { Thread } from './thread';

export interface SqliteStoreOptions {
  directory: string;
  /** The folder that has `ledger-worker.js` and `sql-wasm.wasm`. */
  dist: string;
  /** Takes no lease and changes nothing. It shows the store as it was at the moment of opening. */
  readOnly?: boolean;
  /** Also seals a volume at this many records, and then before it answers the append. */
  recordsPerVolume?: number;
  /** Called as the worker starts, which leaves this thread free for a while. */
  meanwhile?: () => void;
  log: Log;
}

/** Rejects with `LeaseHeldError` if the store is already open for writing. */
export async function openSqliteStore(options: SqliteStoreOptions): Promise<Store> {
  const { directory, readOnly = false } = options;
  await refuseNewerStore(directory);
  let lease: Lease | undefined;
  if (!readOnly) {
    makeFolder(directory);
    lease = await acquireLease(directory);
  }
  let thread: Thread | undefined;
  try {
    thread = new Thread({ ...options, readOnly });
    options.meanwhile?.();
    return new SqliteStore(thread, lease, await thread.started);
  } catch (error) {
    await thread?.stop();
    lease?.release();
    throw error;
  }
}

class SqliteStore implements Store {
  readonly #thread: Thread;
  readonly #lease: Lease | undefined;
  /** No entry is later, also of those that are on their way to the worker. */
  #lastTime: number;
  #closed: Promise<void> | undefined;

  constructor(thread: Thread, lease: Lease | undefined, lastTime: number) {
    this.#thread = thread;
    this.#lease = lease;
    this.#lastTime = lastTime;
  }

  async append(given: Entry[]): Promise<StoredEntry[]> {
    this.#refuseReadOnly();
    const entries = given.map(storable);
    this.#lastTime = entries.reduce((last, { time }) => Math.max(last, time), this.#lastTime);
    const seqs = await this.#call('append', JSON.stringify(entries));
    return entries.flatMap((entry, index) => {
      const seq = seqs[index];
      return seq === undefined ? [] : { ...entry, patch: entry.patch ?? null, seq };
    });
  }

  async erase(wipes: Wipe[]): Promise<void> {
    this.#refuseReadOnly();
    await this.#call('erase', wipes);
  }

  get(hashes: Hash[]): Promise<StoredEntry[]> {
    return this.#call('get', hashes);
  }

  count(): Promise<number> {
    return this.#call('count');
  }

  complete(prefix: string, limit: number): Promise<Hash[]> {
    return this.#call('complete', prefix, limit);
  }

  query(query: Query): Promise<StoredEntry[]> {
    return this.#call('query', query);
  }

  latestTime(channels: string[], hashes: Hash[], floor = -Infinity): Promise<number> {
    // While the clock is ahead of every entry, an append takes one trip to the worker and not two.
    return floor >= this.#lastTime
      ? Promise.resolve(floor)
      : this.#call('latestTime', channels, hashes);
  }

  locate(words: string[]): Promise<Span[] | undefined> {
    return this.#call('locate', words);
  }

  check(): Promise<string[]> {
    return this.#call('check');
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  readonly #call: Thread['call'] = (method, ...args) =>
    this.#closed
      ? Promise.reject(new Error('The ledger is closed.'))
      : this.#thread.call(method, ...args);

  #refuseReadOnly(): void {
    if (!this.#lease) {
      throw new Error('The ledger was opened read-only.');
    }
  }

  async #close(): Promise<void> {
    try {
      if (this.#thread.isAlive) {
        await this.#thread.call('close');
      }
    } finally {
      await this.#thread.stop();
      this.#lease?.release();
    }
  }
}
