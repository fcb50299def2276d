import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import type { RefusalError } from '../gateway/contract';
import type { Page } from './book';
import { edit } from './edit';
import type { DeliveryParts, Errand } from './parts';
import { setPinned } from './pins';
import { isFinal, isRefusal } from './refusals';
import type { Sender } from './sender';
import { Wishes, type Wish } from './wishes';

/** Discord does not say when it takes edits of an old message again. */
const CAPPED_MS = 60_000;

/** Takes each post from what Discord has to what is wanted: sends it, edits it, pins it. */
export class Posts {
  readonly #wishes = new Wishes<Errand, Page | undefined>((wish) => this.#deliver(wish));
  readonly #putOff = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly parts: DeliveryParts,
    private readonly sender: Sender,
  ) {}

  get waiting(): number {
    return this.#wishes.size;
  }

  show(errand: Errand): Promise<Page | undefined> {
    return this.#wishes.want(errand.post.key, errand);
  }

  /** Call it once the courier is closed. It saves the next bridge an edit of each open post. */
  async close(): Promise<void> {
    const { book } = this.parts;
    await this.#wishes.drained();
    this.#putOff.forEach((timer) => clearTimeout(timer));
    await Promise.all(book.cachedPages.map((page) => book.amend(page, { digest: page.shown })));
  }

  async #deliver(wish: Wish<Errand>): Promise<Page | undefined> {
    const { book } = this.parts;
    const { key } = wish.latest.post;
    clearTimeout(this.#putOff.get(key));
    this.#putOff.delete(key);
    const page = book.cached(key) ?? (await this.sender.send(wish));
    if (!page || page.standing.isDeleted) {
      return undefined;
    }
    try {
      await this.#update(page, wish);
      return page;
    } catch (error) {
      if (!isFinal(error)) {
        throw error;
      }
      return this.#onRefusal(page, wish.take(), error);
    }
  }

  async #update(page: Page, wish: Wish<Errand>): Promise<void> {
    const { book, courier } = this.parts;
    const { bot, post } = await edit(this.parts, page, wish);
    const { isOpen = false, isPinned = false } = post;
    if (isPinned !== (page.standing.isPinned ?? false)) {
      await setPinned(courier, bot, page.standing, isPinned);
    }
    const digest = isOpen ? page.standing.digest : page.shown;
    await book.amend(page, { digest, isOpen, isPinned: isPinned || undefined });
  }

  async #onRefusal(page: Page, errand: Errand, refusal: RefusalError): Promise<Page | undefined> {
    const { book, courier } = this.parts;
    const { bot, post } = errand;
    if (isRefusal(refusal, Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached)) {
      courier.warn(bot, 'may not edit messages older than an hour for now, and tries again later.');
      // Only closing rejects it.
      const retry = (): void => void this.show(errand).catch(() => undefined);
      this.#putOff.set(post.key, setTimeout(retry, CAPPED_MS));
      return page;
    }
    if (isRefusal(refusal, Code.UnknownMessage)) {
      await book.amend(page, { digest: undefined, isOpen: false, isDeleted: true });
    } else {
      courier.giveUp(bot, 'edit a post', page.standing.channelId, refusal);
      await book.amend(page, { digest: undefined, isOpen: post.isOpen === true });
    }
    return undefined;
  }
}
