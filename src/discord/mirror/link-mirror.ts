import { setTimeout as sleep } from 'node:timers/promises';
import { compare, positionOf, type Position } from '../../ledger/folds/order';
import { understand, type Interaction } from '../../ledger/record';
import { Cursor } from './cursor';
import { postHistory } from './history';
import { POSTED_VERBS, Presenter } from './presenter';
import { Progress } from './progress';
import { Renamer } from './renamer';
import { revisePosts } from './revise';
import type { Thread } from './thread';

const RECORDS_PER_PASS = 50;
/** Records that come within this time share a pass. */
const PAUSE_MS = 100;

/**
 * Carries one conversation to its thread. The ledger is its queue: each pass posts the records after
 * the last one that was posted, so catching up and keeping up are the same code.
 */
export class LinkMirror {
  readonly #stopped = new AbortController();
  readonly #cursor: Cursor;
  readonly #progress: Progress;
  readonly #presenter: Presenter;
  readonly #renamer: Renamer;
  /** The last record that was posted, and the last that the cursor was given. */
  #posted: Position | undefined;
  #advanced: Position | undefined;
  #passes = Promise.resolve();
  #hasBegun = false;
  #isPassing = false;
  #isDue = false;
  #hasProgressed = false;

  constructor(
    readonly thread: Thread,
    start: number,
  ) {
    const { parts, link } = thread;
    this.#cursor = new Cursor(parts.ledger, `${link.threadId}/${link.scope}`);
    this.#progress = new Progress(thread, start);
    this.#presenter = new Presenter(thread, this.#progress, (delivery) => this.#owe(delivery));
    this.#renamer = new Renamer(thread, this.#stopped.signal);
  }

  /** Posts what is due, and asks nothing of Discord if nothing is. */
  catchUp(): void {
    this.#isDue = true;
    if (!this.#isPassing) {
      this.#isPassing = true;
      this.#passes = this.#run();
      this.#detach(this.#passes);
    }
  }

  /** The conversation has new records, which may change the Workbench even if they get no post. */
  refresh(): void {
    this.#hasProgressed = true;
    this.catchUp();
  }

  async revise(erased: Interaction[]): Promise<void> {
    this.#progress.forget();
    this.refresh();
    const isRetitled = erased.some(({ verb }) => verb === 'scope.titled');
    await this.#unlessStopped(
      Promise.all([
        revisePosts(this.thread, this.#progress, erased),
        isRetitled && this.#renamer.follow(),
      ]),
    );
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** The link has ended, so nothing in Discord may go on saying that the agent is at work. */
  async leave(): Promise<void> {
    this.stop();
    await Promise.allSettled([this.#passes]);
    await Promise.all([this.#presenter.leave(), this.#progress.leave()]);
  }

  async #run(): Promise<void> {
    try {
      await this.#begin();
      while (this.#isDue) {
        this.#isDue = false;
        await this.#pass();
        await sleep(PAUSE_MS, undefined, { signal: this.#stopped.signal });
      }
    } finally {
      this.#isPassing = false;
    }
  }

  async #begin(): Promise<void> {
    if (this.#hasBegun) {
      return;
    }
    const { since, hasHistory = false } = this.thread.link;
    this.#advanced = this.#posted = await this.#cursor.read();
    if (since && (!this.#posted || compare(this.#posted, since) < 0)) {
      if (hasHistory) {
        await postHistory(this.thread, this.#presenter);
      }
      this.#posted = since;
      this.#hasProgressed ||= hasHistory;
    }
    this.#hasBegun = true;
  }

  async #pass(): Promise<void> {
    const { parts, link } = this.thread;
    const hasProgressed = this.#hasProgressed;
    this.#hasProgressed = false;
    const entries = await parts.ledger.store.query({
      home: parts.ledger.home,
      channel: link.scope,
      verbs: [...POSTED_VERBS, 'scope.titled'],
      after: this.#posted,
      limit: RECORDS_PER_PASS,
    });
    for (const entry of entries) {
      await this.#post(entry);
      this.#posted = positionOf(entry);
    }
    const hasMore = entries.length === RECORDS_PER_PASS;
    this.#isDue ||= hasMore;
    const posted = this.#posted;
    if (!posted || !(hasProgressed || entries.length > 0)) {
      return;
    }
    this.#stopped.signal.throwIfAborted();
    const { isRunning, delivery } = await this.#progress.show(posted);
    // A running turn's edits are owed to nobody: its end brings the last one, and one advance.
    if (isRunning) {
      this.#detach(delivery);
    } else {
      this.#owe(delivery);
    }
    if (posted !== this.#advanced && (!isRunning || hasMore)) {
      this.#advanced = posted;
      this.#detach(this.#cursor.advance(posted));
    }
  }

  async #post({ hash }: Position): Promise<void> {
    const { parts, link } = this.thread;
    this.#stopped.signal.throwIfAborted();
    // Read again, since it may have been erased while the one before it waited for Discord.
    const [entry] = await parts.ledger.store.get([hash]);
    const record = entry && understand(entry);
    if (!record) {
      return;
    }
    if (record.verb !== 'scope.titled') {
      await this.#presenter.present(record);
    } else if (record.role === 'owner' || link.hasHistory) {
      // A thread that began in Discord is already named after its first message.
      this.#owe(this.#renamer.follow());
    }
  }

  #owe(delivery: Promise<unknown>): void {
    this.#cursor.waitFor(delivery);
    this.#detach(delivery);
  }

  #detach(task: Promise<unknown>): void {
    this.thread.parts.detach(this.#unlessStopped(task));
  }

  /** Being cut short by the end of the link is no failure. */
  async #unlessStopped(task: Promise<unknown>): Promise<void> {
    try {
      await task;
    } catch (error) {
      if (!this.#stopped.signal.aborted || this.thread.parts.closing.aborted) {
        throw error;
      }
    }
  }
}
