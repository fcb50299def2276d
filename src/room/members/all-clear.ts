import * as z from 'zod';
import type { Log } from '../../common/log';
import { bearsOnRoster } from '../../ledger/members/members';
import type { Tally } from '../../ledger/members/report';
import type { TrustedStore } from '../../ledger/members/trusted-store';
import { readEntries } from '../../ledger/reader';
import { lastArrival } from '../last-arrival';
import { CacheWriter, readCache } from '../sharing/files';

const PAGE_SIZE = 500;

/** The hash shows whether the store is still the same. */
const cursorSchema = z.object({ seq: z.int(), hash: z.string() });

type Cursor = z.infer<typeof cursorSchema>;

/**
 * Remembers up to which arrival there was nothing to report, so that a shared room need not read
 * its whole ledger each time that it opens. Its file may be thrown away.
 */
export class AllClear {
  readonly #writer: CacheWriter;
  #cursor: Cursor | undefined;

  constructor(
    private readonly store: TrustedStore,
    private readonly file: string,
    log: Log,
  ) {
    this.#writer = new CacheWriter(file, () => this.#cursor ?? null, log);
  }

  async lastArrival(): Promise<Cursor | undefined> {
    const last = await lastArrival(this.store.raw);
    return last && { seq: last.seq, hash: last.hash };
  }

  /** Whether it was given, and nothing that has arrived since is to be reported either. */
  async stillHolds(tally: Pick<Tally, 'add'>): Promise<boolean> {
    const { store } = this;
    const cursor = await readCache(this.file, cursorSchema);
    const [held] = cursor ? await store.raw.get([cursor.hash]) : [];
    if (!cursor || held?.seq !== cursor.seq) {
      return false;
    }
    // They name the worktrees, in which a path outside the room's folder is in order.
    const identities = await readEntries(store, { verbs: ['agent.identity'] });
    identities.forEach((entry) => tally.add(entry));
    let arrivedAfter: number | undefined = cursor.seq;
    while (arrivedAfter !== undefined) {
      const page = await store.stamp(await store.raw.query({ arrivedAfter, limit: PAGE_SIZE }));
      if (page.some((entry) => bearsOnRoster(entry) || tally.add(entry))) {
        return false;
      }
      arrivedAfter = page[PAGE_SIZE - 1]?.seq;
    }
    return true;
  }

  give(upTo: Cursor | undefined): void {
    this.#cursor = upTo;
    void this.#writer.save();
  }

  withdraw(): void {
    this.give(undefined);
  }

  /** Resolves when its file is written. */
  flush(): Promise<void> {
    return this.#writer.flush();
  }
}
