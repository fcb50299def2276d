import { fitsDatabase } from '../../../ledger/postgres/batches';
import type { Cursor } from '../../../ledger/postgres/cursor';
import type { Claim } from '../../../ledger/postgres/leases';
import { PostgresStore, type Founding } from '../../../ledger/postgres/postgres-store';
import type { Entry, Hash } from '../../../ledger/record';
import type { Query, Wipe } from '../../../ledger/store';
import type { Checked, Event } from '../protocol';
import { check } from './check';
import { Follower } from './follower';
import { probe } from './probe';

/** All that the room can ask of the worker. No entry comes out of it unchecked. */
export class Database {
  readonly probe = probe;
  #open: PostgresStore | undefined;
  #follower: Follower | undefined;

  constructor(private readonly tell: (event: Event) => void) {}

  /** Connects only when first used. No event of an earlier connection follows its answer. */
  open(url: string, room: string): void {
    this.close();
    this.#open = new PostgresStore({ url, room });
  }

  close(): void {
    this.#follower?.stop();
    this.#open?.abort();
    this.#follower = undefined;
    this.#open = undefined;
  }

  founding(): Promise<Founding | undefined> {
    return this.#store.founding();
  }

  found(proposed: Founding): Promise<Founding> {
    return this.#store.found(proposed);
  }

  count(): Promise<number> {
    return this.#store.count();
  }

  async get(hashes: Hash[]): Promise<Checked> {
    return checkAll(await this.#store.get(hashes));
  }

  async query(query: Query): Promise<Checked> {
    return checkAll(await this.#store.query(query));
  }

  /**
   * Answers with the hashes that are too large to go. `upTo` is the local `seq` that these
   * complete, which comes back in a page as `lasted`.
   */
  async push(entries: Entry[], upTo = 0): Promise<Hash[]> {
    const tooLarge = entries.filter((entry) => !fitsDatabase(entry));
    const follower = this.#follower;
    await this.#store.append(entries.filter((entry) => !tooLarge.includes(entry)));
    follower?.notePushed(upTo);
    return tooLarge.map(({ hash }) => hash);
  }

  overwrite(entries: Entry[]): Promise<void> {
    return this.#store.overwrite(entries);
  }

  erase(wipes: Wipe[]): Promise<void> {
    return this.#store.erase(wipes);
  }

  follow(cursor: Cursor | undefined): Promise<void> {
    this.#follower = new Follower(this.#store, cursor, this.tell);
    return this.#follower.start();
  }

  stored(): void {
    this.#follower?.noteStored();
  }

  async catchUp(): Promise<void> {
    await this.#follower?.catchUp();
  }

  takeLease(name: string, holder: string, durationMs: number): Promise<Claim> {
    return this.#store.leases.take(name, holder, durationMs);
  }

  renewLease(name: string, holder: string, durationMs: number): Promise<boolean> {
    return this.#store.leases.renew(name, holder, durationMs);
  }

  releaseLease(name: string, holder: string): Promise<void> {
    return this.#store.leases.release(name, holder);
  }

  finishLease(name: string, holder: string): Promise<boolean> {
    return this.#store.leases.finish(name, holder);
  }

  get #store(): PostgresStore {
    if (!this.#open) {
      throw new Error('The database is not connected.');
    }
    return this.#open;
  }
}

function checkAll(entries: Entry[]): Promise<Checked> {
  return check(entries.map((entry) => ({ hash: entry.hash, entry })));
}
