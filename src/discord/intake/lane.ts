import type { APIMessage } from 'discord-api-types/v10';
import { Serial } from '../../common/serial';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import type { Cursors } from './cursors';
import { persist } from './persist';
import { messagesAfter, PAGE_SIZE } from './reading';
import { isAfter, oldestFirst } from './snowflakes';

/** Deals with one message. If it rejects, it gets the same one again. */
export type Receiver = (message: APIMessage, how: { isLive: boolean }) => Promise<void>;

/**
 * One bot's way through one channel or thread, a message at a time.
 *
 * Events can go missing unnoticed, so none is taken as the next message. It only makes the lane
 * ask Discord for all that follows the cursor.
 */
export class Lane {
  readonly #runs = new Serial();
  /** Kept, since a message may be edited or deleted before it is read. */
  readonly #live = new Map<string, APIMessage>();
  #nextRun: Promise<void> | undefined;
  #lastId = '0';

  constructor(
    private readonly parts: BridgeParts,
    private readonly bot: Bot,
    private readonly channelId: string,
    private readonly cursors: Cursors,
    private readonly receive: Receiver,
  ) {}

  /** Resolves when all that the channel has by now is dealt with. */
  drain(live?: APIMessage): Promise<void> {
    if (live) {
      this.#live.set(live.id, live);
    }
    this.#nextRun ??= this.#runs.run(() => {
      this.#nextRun = undefined;
      return persist(this.parts, this.bot, () => this.#readAll());
    });
    return this.#nextRun;
  }

  drained(): Promise<void> {
    return this.#runs.drained();
  }

  async #readAll(): Promise<void> {
    for (let hasMore = true; hasMore;) {
      // One that comes during the request may follow a missed one that the answer lacks too.
      const live = [...this.#live.values()];
      const page = await messagesAfter(this.bot, this.channelId, this.cursors.of(this.channelId));
      hasMore = page.length === PAGE_SIZE;
      const end = hasMore ? page.at(-1)?.id : undefined;
      const due = live.filter(({ id }) => end === undefined || !isAfter(id, end));
      for (const message of oldestFirst([...page, ...due])) {
        await this.#take(message);
      }
    }
  }

  async #take(message: APIMessage): Promise<void> {
    const { id } = message;
    this.parts.closing.throwIfAborted();
    // Not by the cursor, which starts from this machine's clock: a live message is never old.
    if (isAfter(id, this.#lastId)) {
      await this.receive(this.#live.get(id) ?? message, { isLive: this.#live.has(id) });
      this.#lastId = id;
      this.cursors.advance(this.channelId, id);
    }
    this.#live.delete(id);
  }
}
