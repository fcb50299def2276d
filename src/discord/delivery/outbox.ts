import { Emitter, type Disposable } from '../../common/emitter';
import type { Subject } from '../../ledger/discord-patches';
import type { Bot } from '../gateway/contract';
import type { Glyph } from '../glyphs';
import type { BridgeParts } from '../parts';
import { Book, type Page } from './book';
import type { Loss, MessageAddress, Outbox, Post, Posted } from './contract';
import { Courier } from './courier';
import { Marks } from './marks';
import { Posts } from './posts';
import { whyNoDm } from './refusals';
import { Sender } from './sender';

type OutboxParts = Pick<BridgeParts, 'ledger' | 'settings' | 'log' | 'note'>;

/** `waiting` moves with every edit, and each change redraws the room's views. */
const CHANGE_DELAY_MS = 100;
/** A send that is stuck must not keep a reaction in its channel from being heard. */
const MAX_LOOKUP_WAIT_MS = 10_000;

export function openOutbox(parts: OutboxParts): Outbox {
  return new LedgerOutbox(parts);
}

class LedgerOutbox implements Outbox {
  readonly #book: Book;
  readonly #courier: Courier;
  readonly #sender: Sender;
  readonly #posts: Posts;
  readonly #marks: Marks;
  readonly #changed = new Emitter<void>();
  #isAnnouncing = false;
  #announced = 0;

  constructor({ ledger, settings, log, note }: OutboxParts) {
    const book = (this.#book = new Book(ledger));
    const courier = (this.#courier = new Courier(log));
    const shared = { book, courier, note, home: ledger.home, ownerId: settings.ownerId };
    this.#sender = new Sender(shared);
    this.#posts = new Posts(shared, this.#sender);
    this.#marks = new Marks(courier);
  }

  get waiting(): number {
    return this.#posts.waiting;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  onDidLoseChannel(listener: (loss: Loss) => void): Disposable {
    return this.#courier.losses.on(listener);
  }

  async show(bot: Bot, post: Post): Promise<Posted | undefined> {
    this.#announceSoon();
    const page = await this.#posts.show({ bot, post }).finally(() => this.#announceSoon());
    return page && postedOf(page);
  }

  mark(
    bot: Bot,
    { channelId, messageId }: MessageAddress,
    glyph: Glyph | undefined,
  ): Promise<void> {
    return this.#marks.set({ bot, channelId, messageId, glyph });
  }

  async find(key: string): Promise<Posted | undefined> {
    const page = await this.#book.page(key);
    return page && postedOf(page);
  }

  async postOf({ channelId, messageId }: MessageAddress): Promise<Posted | undefined> {
    const sends = this.#sender.underWayIn(channelId);
    let key = await this.#book.keyOf(messageId);
    if (key === undefined) {
      await this.#courier.waits.atMost(MAX_LOOKUP_WAIT_MS, sends);
      key = await this.#book.keyOf(messageId);
    }
    return key === undefined ? undefined : this.find(key);
  }

  async openPosts(kind: Subject['kind']): Promise<Posted[]> {
    const keys = await this.#book.openKeys(kind);
    const posts = await Promise.all(keys.map((key) => this.find(key)));
    return posts.filter((post) => post !== undefined);
  }

  async unanswered(bot: Bot, kind: Subject['kind']): Promise<Omit<Post, 'body'>[]> {
    const postings = await this.#book.unanswered();
    return postings.flatMap(({ patch: { channelId, open }, caused_by: causes }) => {
      if (open?.bot !== bot.settings.name || open.about.kind !== kind) {
        return [];
      }
      const place = open.isDm ? { prefersDm: true } : { channelId };
      return [{ key: open.post, subject: open.about, causes, ...place }];
    });
  }

  async close(): Promise<void> {
    this.#courier.close();
    await this.#marks.drained();
    await this.#posts.close();
  }

  #announceSoon(): void {
    if (this.#isAnnouncing) {
      return;
    }
    this.#isAnnouncing = true;
    setTimeout(() => {
      this.#isAnnouncing = false;
      if (this.waiting !== this.#announced) {
        this.#announced = this.waiting;
        this.#changed.emit();
      }
    }, CHANGE_DELAY_MS).unref();
  }
}

function postedOf({ standing }: Page): Posted {
  const { post: key, bot, channelId, messageId, about: subject, isDm, dmRefusal } = standing;
  const posted = { key, bot, channelId, messageId, subject, isDm };
  return dmRefusal === undefined ? posted : { ...posted, whyNoDm: whyNoDm(dmRefusal) };
}
