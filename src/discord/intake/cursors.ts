import { Serial } from '../../common/serial';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { QUIPU } from '../../room/authors';
import type { BridgeParts } from '../parts';
import { isAfter, newest } from './snowflakes';

/**
 * How far a bot has dealt with the room's channel and each of its threads.
 *
 * One record holds them all, and lists only those that are past a common floor. It may lag, since
 * the room takes each message once. It must not lag where a second reading could end otherwise.
 */
export class Cursors {
  readonly #writes = new Serial();
  #floor: string;
  #ahead = new Map<string, string>();
  #head: Hash | undefined;
  #hasMoved = false;

  private constructor(
    private readonly parts: BridgeParts,
    private readonly bot: string,
    start: string,
  ) {
    this.#floor = start;
  }

  /** Nothing up to `start` is ever read. */
  static async load(parts: BridgeParts, bot: string, start: string): Promise<Cursors> {
    const cursors = new Cursors(parts, bot, start);
    const { store, home } = parts.ledger;
    const record = await readLatest(store, { home, artifacts: [cursors.#artifact] });
    if (record?.verb === 'discord.read') {
      cursors.#floor = newest(start, record.patch.floor);
      cursors.#ahead = new Map(Object.entries(record.patch.ahead));
      cursors.#head = record.hash;
    }
    return cursors;
  }

  get floor(): string {
    return this.#floor;
  }

  /** The newest message that it has dealt with anywhere. */
  get furthest(): string {
    return newest(this.#floor, ...this.#ahead.values());
  }

  of(channelId: string): string {
    return newest(this.#floor, this.#ahead.get(channelId) ?? this.#floor);
  }

  advance(channelId: string, messageId: string): void {
    if (isAfter(messageId, this.of(channelId))) {
      this.#ahead.set(channelId, messageId);
      this.#hasMoved = true;
    }
  }

  /** Says that no channel has anything left up to that id. */
  raiseFloor(id: string): void {
    this.#floor = newest(this.#floor, id);
    this.#ahead = new Map([...this.#ahead].filter(([, cursor]) => isAfter(cursor, this.#floor)));
  }

  /** Records nothing unless one has moved. */
  save(): Promise<void> {
    return this.#writes.run(async () => {
      if (!this.#hasMoved) {
        return;
      }
      this.#hasMoved = false;
      try {
        this.#head = await this.#record();
      } catch (error) {
        this.#hasMoved = true;
        throw error;
      }
    });
  }

  get #artifact(): string {
    return `cursors:${this.parts.settings.channelId}/${this.bot}`;
  }

  #record(): Promise<Hash> {
    return this.parts.ledger.commit({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: this.#artifact,
      verb: 'discord.read',
      patch: { bot: this.bot, floor: this.#floor, ahead: Object.fromEntries(this.#ahead) },
      causes: this.#head ? [this.#head] : [],
    });
  }
}
