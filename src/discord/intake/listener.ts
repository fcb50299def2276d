import type { APIMessage } from 'discord-api-types/v10';
import type { Bot, Self } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { admit, wasAdmitted, type Admissions } from './admissions';
import { Cursors } from './cursors';
import { Lane } from './lane';
import { persist } from './persist';
import { readChannel, threadsOf } from './reading';
import type { Reception } from './reception';
import { isAfter, timeOf } from './snowflakes';

/** Brings one bot every message of the room's channel and its threads, in order and without gaps. */
export class Listener {
  readonly #lanes = new Map<string, Lane>();
  /** By id, whether a channel is a thread of the room's. */
  readonly #isThread = new Map<string, boolean>();

  private constructor(
    private readonly parts: BridgeParts,
    private readonly bot: Bot,
    private readonly reception: Reception,
    private readonly admissions: Admissions,
    readonly cursors: Cursors,
  ) {}

  static async open(parts: BridgeParts, bot: Bot, reception: Reception): Promise<Listener> {
    const admissions = await admit(parts, bot);
    const cursors = await Cursors.load(parts, bot.settings.name, admissions.start);
    return new Listener(parts, bot, reception, admissions, cursors);
  }

  /** For a message that has just been written, anywhere in the server. */
  async hear(message: APIMessage): Promise<void> {
    const channelId = message.channel_id;
    if (this.#isKnown(channelId) || (await this.#looksLikeThread(channelId))) {
      await this.#lane(channelId).drain(message);
    }
  }

  /** Reads the channel, and the threads whose last message is news. */
  async catchUp({ guildId }: Self): Promise<void> {
    const { parts, bot, cursors } = this;
    const { channelId } = parts.settings;
    // It is older than the listing, which therefore has every thread with anything up to it.
    const { furthest } = cursors;
    await this.#lane(channelId).drain();
    const threads = await persist(parts, bot, () =>
      threadsOf(bot, { guildId, channelId }, timeOf(cursors.floor)),
    );
    const behind = threads.filter(({ id, last_message_id: last }) => {
      return last && isAfter(last, cursors.of(id));
    });
    await Promise.all(behind.map(({ id }) => this.#lane(id).drain()));
    cursors.raiseFloor(furthest);
  }

  #isKnown(channelId: string): boolean {
    const { settings, links } = this.parts;
    return (
      channelId === settings.channelId ||
      this.#lanes.has(channelId) ||
      links.inThread(channelId).some((link) => link.channelId === settings.channelId)
    );
  }

  async #looksLikeThread(channelId: string): Promise<boolean> {
    const { parts, bot } = this;
    if (!this.#isThread.has(channelId)) {
      const channel = await persist(parts, bot, () => readChannel(bot, channelId));
      const parentId = channel && 'parent_id' in channel ? channel.parent_id : undefined;
      this.#isThread.set(channelId, parentId === parts.settings.channelId);
    }
    return this.#isThread.get(channelId) === true;
  }

  #lane(channelId: string): Lane {
    const { parts, bot, cursors } = this;
    const lane =
      this.#lanes.get(channelId) ??
      new Lane(parts, bot, channelId, cursors, (message, how) => this.#receive(message, how));
    this.#lanes.set(channelId, lane);
    return lane;
  }

  async #receive(message: APIMessage, { isLive }: { isLive: boolean }): Promise<void> {
    const { parts, bot, cursors } = this;
    const { id, author, channel_id: channelId } = message;
    if (!isLive && !wasAdmitted(this.admissions, author.id, id)) {
      return;
    }
    const parentId = parts.settings.channelId;
    if (channelId !== parentId && isAfter(channelId, cursors.of(parentId))) {
      // The message that the thread is on, whose id it has, comes first and may link it.
      await this.#lane(parentId).drained();
    }
    const outcome = await this.reception.receive({ bot, message, cursors });
    if (outcome === 'turnedAway') {
      // After a crash it would be read again, and might then be let through.
      cursors.advance(channelId, id);
      await cursors.save();
    }
  }
}
