import { deferred, type Deferred } from '../../../common/deferred';
import type { Cursor } from '../../../ledger/postgres/cursor';
import type { FeedPage } from '../../../ledger/postgres/feed';
import type { PostgresStore } from '../../../ledger/postgres/postgres-store';
import type { Event, Page } from '../protocol';
import { Rounds } from '../rounds';
import { check } from './check';
import { faultOf } from './fault';

/** A notification can be lost, and a connection can die without a word. */
const POLL_MS = 5000;
/** Nobody waits to see that a push has lasted, so those of a burst share one read. */
const CONFIRM_MS = 20;
/** So many pages may await storing while the next is read and checked. */
const PAGES_AHEAD = 4;

type Read = FeedPage & Pick<Page, 'lasted'>;

/** Reads the feed whenever it may have more, and hands on its pages, checked. */
export class Follower {
  readonly #rounds = new Rounds(() => this.#readToEnd());
  readonly #unstored: Deferred<void>[] = [];
  #poll: NodeJS.Timeout | undefined;
  #confirming: NodeJS.Timeout | undefined;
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

  /** The next read to the end shows whether all up to this local `seq` has lasted. */
  notePushed(upTo: number): void {
    this.#pushed = Math.max(this.#pushed, upTo);
    if (!this.#isStopped) {
      this.#confirming ??= setTimeout(() => this.#wake(), CONFIRM_MS);
    }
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
    clearTimeout(this.#confirming);
    this.#unstored.splice(0).forEach((page) => page.resolve());
  }

  #wake(): void {
    void this.#rounds.request();
  }

  async #readToEnd(): Promise<void> {
    let next: Promise<Read | undefined> | undefined = this.#read();
    while (next) {
      const read: Read | undefined = await next;
      // The database prepares the next page while this one is checked.
      next = read && read.remaining > 0 ? this.#read() : undefined;
      if (read) {
        await this.#handOn(read);
      }
    }
  }

  /** Undefined once it has stopped. */
  async #read(): Promise<Read | undefined> {
    const pushed = this.#pushed;
    clearTimeout(this.#confirming);
    this.#confirming = undefined;
    try {
      const page = this.#isStopped ? undefined : await this.store.feed.readOthers(this.cursor);
      if (page?.wasReset) {
        this.#end({ type: 'reset' });
      } else if (page) {
        this.cursor = page.cursor;
        return { ...page, lasted: page.remaining === 0 ? pushed : 0 };
      }
    } catch (error) {
      this.#end({ type: 'lost', fault: faultOf(error) });
    }
    return undefined;
  }

  async #handOn({ rows, cursor, remaining, lasted }: Read): Promise<void> {
    const page = { ...(await check(rows)), cursor, remaining, lasted };
    await this.#unstored.at(-PAGES_AHEAD)?.promise;
    if (!this.#isStopped) {
      this.#unstored.push(deferred());
      this.tell({ type: 'page', page });
    }
  }

  #end(event: Event): void {
    if (!this.#isStopped) {
      this.stop();
      this.tell(event);
    }
  }
}
