import { deferred, type Deferred } from '../../../common/deferred';
import type { Cursor } from '../../../ledger/postgres/cursor';
import type { PostgresStore } from '../../../ledger/postgres/postgres-store';
import type { Event } from '../protocol';
import { Rounds } from '../rounds';
import { check } from './check';
import { faultOf } from './fault';

/** A notification can be lost, as behind a pooler. */
const POLL_MS = 5000;
/** So many pages may await storing while the next is read and checked. */
const PAGES_AHEAD = 2;

/** Reads the feed whenever it may have more, and hands on its pages, checked. */
export class Follower {
  readonly #rounds = new Rounds(() => this.#readToEnd());
  readonly #unstored: Deferred<void>[] = [];
  #poll: NodeJS.Timeout | undefined;
  #pushed = 0;
  #isStopped = false;

  constructor(
    private readonly store: PostgresStore,
    private cursor: Cursor | undefined,
    private readonly tell: (event: Event) => void,
  ) {}

  async start(): Promise<void> {
    await this.store.listen({
      onWake: () => this.#wake(),
      onLost: (failure) => this.#end({ type: 'lost', fault: faultOf(failure) }),
    });
    if (!this.#isStopped) {
      this.#poll = setInterval(() => this.#wake(), POLL_MS);
      this.#wake();
    }
  }

  /** The next read shows whether it has lasted. */
  notePush(upTo: number): void {
    this.#pushed = Math.max(this.#pushed, upTo);
    this.#wake();
  }

  noteStored(): void {
    this.#unstored.shift()?.resolve();
  }

  /** Resolves once all that the database has now is stored, or it has stopped. */
  async catchUp(): Promise<void> {
    await this.#rounds.request();
    await this.#unstored.at(-1)?.promise;
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#poll);
    this.#unstored.splice(0).forEach((page) => page.resolve());
  }

  #wake(): void {
    void this.#rounds.request();
  }

  async #readToEnd(): Promise<void> {
    try {
      while (!this.#isStopped && (await this.#readPage()) > 0);
    } catch (error) {
      this.#end({ type: 'lost', fault: faultOf(error) });
    }
  }

  /** Answers with how many rows remain. */
  async #readPage(): Promise<number> {
    const lasted = this.#pushed;
    const { rows, cursor, remaining, wasReset } = await this.store.feed.read(this.cursor);
    if (wasReset) {
      this.#end({ type: 'reset' });
      return 0;
    }
    const page = { ...check(rows), cursor, remaining, lasted };
    await this.#unstored.at(-PAGES_AHEAD)?.promise;
    if (!this.#isStopped) {
      this.cursor = cursor;
      this.#unstored.push(deferred());
      this.tell({ type: 'page', page });
    }
    return remaining;
  }

  #end(event: Event): void {
    if (!this.#isStopped) {
      this.stop();
      this.tell(event);
    }
  }
}
