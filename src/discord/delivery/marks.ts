import { Routes, type APIMessage } from 'discord-api-types/v10';
import { Recent } from '../../common/recent';
import type { Bot } from '../gateway/contract';
import { EMOJI, ownStatuses, type Glyph } from '../glyphs';
import type { MessageAddress } from './contract';
import type { Courier } from './courier';
import { isFinal } from './refusals';
import { Wishes, type Wish } from './wishes';

interface Mark extends MessageAddress {
  bot: Bot;
  glyph: Glyph | undefined;
}

/** A bot's status reactions. Discord is their only record: what is not remembered is read there. */
export class Marks {
  readonly #wishes = new Wishes<Mark, void>((wish) => this.#deliver(wish));
  readonly #known = new Recent<Glyph[]>(1000);

  constructor(private readonly courier: Courier) {}

  set(mark: Mark): Promise<void> {
    return this.#wishes.want(keyOf(mark), mark);
  }

  drained(): Promise<void> {
    return this.#wishes.drained();
  }

  async #deliver(wish: Wish<Mark>): Promise<void> {
    const { bot, channelId } = wish.latest;
    try {
      await this.courier.persist(bot, () => this.#attempt(wish));
    } catch (error) {
      if (!isFinal(error)) {
        throw error;
      }
      this.courier.goWithout(bot, 'add reactions', channelId, error);
    }
  }

  async #attempt(wish: Wish<Mark>): Promise<void> {
    const key = keyOf(wish.latest);
    const present = this.#known.get(key) ?? (await this.#read(wish.latest));
    const mark = wish.take();
    const { glyph } = mark;
    // A request that fails may have taken effect.
    this.#known.delete(key);
    for (const other of present.filter((each) => each !== glyph)) {
      await this.#react('DELETE', mark, other);
    }
    if (glyph && !present.includes(glyph)) {
      await this.#react('PUT', mark, glyph);
    }
    this.#known.set(key, glyph ? [glyph] : []);
  }

  async #read({ bot, channelId, messageId }: Mark): Promise<Glyph[]> {
    const route = Routes.channelMessage(channelId, messageId);
    return ownStatuses(await this.courier.request<APIMessage>(bot, { method: 'GET', route }));
  }

  #react(
    method: 'PUT' | 'DELETE',
    { bot, channelId, messageId }: Mark,
    glyph: Glyph,
  ): Promise<void> {
    const route = Routes.channelMessageOwnReaction(channelId, messageId, EMOJI[glyph]);
    return this.courier.requestIn(bot, channelId, { method, route });
  }
}

function keyOf({ bot, messageId }: Mark): string {
  return `${messageId} ${bot.settings.name}`;
}
