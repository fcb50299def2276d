import type { Entry, Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { shortHash } from '../story/layout';
import { BadLine } from './bad-line';
import { BATCH } from './limits';

interface Link {
  line: number;
  time: number;
  cause: Hash;
}

/** Checks that each cause is in the file or the ledger, and earlier, in any order of the lines. */
export class Links {
  /** The earliest time that the file gives each of its records. */
  readonly #times = new Map<Hash, number>();
  /** Those that no earlier line has satisfied. A whole export in its own order has none. */
  readonly #open: Link[] = [];

  get recordCount(): number {
    return this.#times.size;
  }

  /** Answers whether the line adds anything to those before it. */
  add(line: number, { hash, time, caused_by }: Entry): boolean {
    const links = caused_by.map((cause) => ({ line, time, cause }));
    links.filter((link) => !holds(link, this.#times)).forEach((link) => this.#open.push(link));
    const isNews = time < (this.#times.get(hash) ?? Infinity);
    if (isNews) {
      this.#times.set(hash, time);
    }
    return isNews;
  }

  /** After the last line. Rejects for the first one with a broken link. */
  async check(store: Store, signal: AbortSignal): Promise<void> {
    const open = this.#open.filter((link) => !holds(link, this.#times));
    for (let start = 0; start < open.length; start += BATCH.records) {
      signal.throwIfAborted();
      const links = open.slice(start, start + BATCH.records);
      const held = await timesIn(
        store,
        links.map(({ cause }) => cause),
      );
      const broken = links.find((link) => !holds(link, held));
      if (broken) {
        const { line, cause } = broken;
        const fault =
          held.has(cause) || this.#times.has(cause)
            ? `is not later than its cause ${shortHash(cause)}`
            : `is caused by ${shortHash(cause)}, which is neither in the file nor in the ledger`;
        throw new BadLine(line, fault);
      }
    }
  }
}

/** The times of those records that the store holds. */
export async function timesIn(store: Store, hashes: Hash[]): Promise<Map<Hash, number>> {
  return new Map((await store.get(hashes)).map(({ hash, time }) => [hash, time]));
}

function holds({ cause, time }: Link, times: Map<Hash, number>): boolean {
  return (times.get(cause) ?? Infinity) < time;
}
