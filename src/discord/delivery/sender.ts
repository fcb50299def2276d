import { Routes, type APIChannel } from 'discord-api-types/v10';
import { Recent } from '../../common/recent';
import { Serial } from '../../common/serial';
import type { Bot, RefusalError } from '../gateway/contract';
import type { Page } from './book';
import type { DeliveryParts, Errand } from './parts';
import { isFinal, whyNoDm } from './refusals';
import { sendOnce, type Destination } from './send';
import type { Wish } from './wishes';

const DM_LANE = 'dm';

/** Gets new posts to their channel or to the owner's DMs, in the order in which they came. */
export class Sender {
  /** One for each bot and channel that has posts waiting, so that none holds up another. */
  readonly #lanes = new Map<string, { serial: Serial; size: number }>();
  readonly #underWay = new Map<Promise<unknown>, string>();
  readonly #dmChannels = new Map<Bot, string>();
  readonly #withoutDms = new Set<Bot>();
  /** Posts that had nowhere else to go. Each edit would otherwise knock again. */
  readonly #dropped = new Recent<true>(1000);

  constructor(private readonly parts: DeliveryParts) {}

  /** Settles when the sends that have begun in the channel have ended. */
  underWayIn(channelId: string): Promise<unknown> {
    const sends = [...this.#underWay].filter(([, each]) => each === channelId);
    return Promise.allSettled(sends.map(([send]) => send));
  }

  /** The post's page, once it has one. It takes its place in the order before this returns. */
  async send(wish: Wish<Errand>): Promise<Page | undefined> {
    const { bot, post } = wish.latest;
    const { key } = post;
    let dmRefusal: number | undefined;
    if (post.prefersDm && (post.channelId || !this.#dropped.get(key))) {
      try {
        return await this.#inLane(wish, DM_LANE, () => this.#sendDm(wish));
      } catch (error) {
        if (!isFinal(error)) {
          throw error;
        }
        this.#noteNoDms(bot, error);
        this.#dropped.set(key, true);
        dmRefusal = error.code;
      }
    }
    const { channelId } = wish.latest.post;
    if (!channelId) {
      if (dmRefusal !== undefined) {
        this.parts.book.abandon(key);
      }
      return this.parts.book.page(key);
    }
    try {
      const destination = { channelId, isDm: false, dmRefusal };
      return await this.#inLane(wish, channelId, () => this.#sendTo(wish, destination));
    } catch (error) {
      if (!isFinal(error)) {
        throw error;
      }
      this.parts.book.abandon(key);
      this.parts.courier.giveUp(bot, 'post', channelId, error);
      return undefined;
    }
  }

  /** Each new post tries the DMs, which is how their opening is noticed. */
  async #sendDm(wish: Wish<Errand>): Promise<Page | undefined> {
    const { courier, ownerId, note } = this.parts;
    const { bot } = wish.latest;
    const open = (): Promise<APIChannel> =>
      courier.request(bot, {
        method: 'POST',
        route: Routes.userChannels(),
        body: { recipient_id: ownerId },
      });
    const channelId = this.#dmChannels.get(bot) ?? (await courier.persist(bot, open)).id;
    this.#dmChannels.set(bot, channelId);
    const page = await this.#sendTo(wish, { channelId, isDm: true });
    if (page?.standing.isDm && this.#withoutDms.delete(bot)) {
      note({ bot: bot.settings.name, text: 'DMs reach the owner again' });
    }
    return page;
  }

  #noteNoDms(bot: Bot, { code }: RefusalError): void {
    if (!this.#withoutDms.has(bot)) {
      this.#withoutDms.add(bot);
      this.parts.note({ bot: bot.settings.name, text: `DM unavailable: ${whyNoDm(code)}` });
    }
  }

  async #sendTo(wish: Wish<Errand>, destination: Destination): Promise<Page | undefined> {
    const { book, courier } = this.parts;
    const { bot, post } = wish.latest;
    // An attempt whose record could not be written at once has it by the next.
    const attempt = async (): Promise<Page | undefined> =>
      (await book.page(post.key)) ?? sendOnce(this.parts, wish, destination);
    const send = courier.persist(bot, attempt);
    this.#underWay.set(send, destination.channelId);
    return send.finally(() => this.#underWay.delete(send));
  }

  async #inLane(
    wish: Wish<Errand>,
    place: string,
    send: () => Promise<Page | undefined>,
  ): Promise<Page | undefined> {
    const { bot, post } = wish.latest;
    const name = `${place} ${bot.settings.name}`;
    const lane = this.#lanes.get(name) ?? { serial: new Serial(), size: 0 };
    this.#lanes.set(name, lane);
    lane.size++;
    try {
      return await lane.serial.run(async () => (await this.parts.book.page(post.key)) ?? send());
    } finally {
      if (--lane.size === 0) {
        this.#lanes.delete(name);
      }
    }
  }
}
