import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Log } from '../../common/log';
import { cursorSchema, type Cursor } from '../../ledger/postgres/cursor';
import type { StoredEntry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { lastArrival } from '../last-arrival';
import { CacheWriter, readCache } from './files';
import { Ranges } from './ranges';

const savedSchema = z.object({
  founding: z.string(),
  /** The latest entry here, which a ledger that has been restored from a backup would lack. */
  latest: z.object({ hash: z.string(), seq: z.number() }),
  cursor: cursorSchema.optional(),
  shared: z.array(z.tuple([z.int().positive(), z.int().positive()])),
});

/** How far syncing has come, both ways. If its file is lost, all is compared again. */
export class Progress {
  /** All of the feed before it is stored here. */
  cursor: Cursor | undefined;
  /** The `seq` of each local entry that the database has: it came from there, or has lasted there. */
  shared = new Ranges();
  #founding: string | undefined;
  #lastSeq = 0;
  readonly #writer: CacheWriter;

  constructor(
    private readonly file: string,
    private readonly store: Store,
    log: Log,
  ) {
    this.#writer = new CacheWriter(file, () => this.#contents(), log);
  }

  get lastSeq(): number {
    return this.#lastSeq;
  }

  get waiting(): number {
    return Math.max(this.#lastSeq - this.shared.size, 0);
  }

  /** Takes up what was saved, if that is about this shared room and this very ledger. */
  async load(founding: string | undefined): Promise<void> {
    await this.look();
    const saved = await readCache(this.file, savedSchema);
    if (!saved || saved.founding !== founding) {
      return;
    }
    const [held] = await this.store.get([saved.latest.hash]);
    if (held?.seq === saved.latest.seq) {
      this.#founding = founding;
      this.cursor = saved.cursor;
      this.shared = new Ranges(saved.shared);
    }
  }

  async belongTo(founding: string): Promise<void> {
    if (this.#founding !== founding) {
      this.#founding = founding;
      await this.reset();
    }
  }

  reset(): Promise<void> {
    this.cursor = undefined;
    this.shared = new Ranges();
    return this.#writer.save();
  }

  /** Learns how long the ledger is, and answers with its last entry. */
  async look(): Promise<StoredEntry | undefined> {
    const latest = await lastArrival(this.store);
    this.reach(latest?.seq ?? 0);
    return latest;
  }

  reach(seq: number): void {
    this.#lastSeq = Math.max(this.#lastSeq, seq);
  }

  noteReceived(entries: StoredEntry[]): void {
    for (const { seq } of entries) {
      this.shared.add([seq, seq]);
      this.reach(seq);
    }
  }

  /**
   * After a page is stored. `lasted` is the `seq` up to which all had been pushed before it.
   * Answers whether either direction has come further.
   */
  advance(cursor: Cursor, lasted: number): boolean {
    const { size } = this.shared;
    this.shared.add([1, lasted]);
    const hasMoved = this.shared.size > size || !isDeepStrictEqual(cursor, this.cursor);
    this.cursor = cursor;
    if (hasMoved) {
      this.#writer.saveSoon();
    }
    return hasMoved;
  }

  flush(): Promise<void> {
    return this.#writer.flush();
  }

  async #contents(): Promise<unknown> {
    const known = { founding: this.#founding, cursor: this.cursor, shared: this.shared.list };
    const latest = await this.look();
    return { ...known, latest: { hash: latest?.hash, seq: latest?.seq } };
  }
}
