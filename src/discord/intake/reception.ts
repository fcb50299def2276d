import type { APIMessage } from 'discord-api-types/v10';
import { remembered } from '../../common/remembered';
import { Serial } from '../../common/serial';
import type { Bot } from '../gateway/contract';
import { ownStatuses } from '../glyphs';
import type { BridgeParts } from '../parts';
import type { Cursors } from './cursors';
import { pauseFor } from './loop-guard';
import { isForNeighbour } from './neighbours';
import { capNotice, pauseNotice, turnAway } from './notices';
import { RateCap } from './rate-cap';
import { readSpeech } from './read-speech';
import { historyBefore } from './reading';
import { respondersTo } from './route';
import { addresseesOf, isHeard } from './speech';
import { Taker, type Offer } from './taker';
import { standingOf, takersOf } from './thread';

export interface Arrival {
  bot: Bot;
  message: APIMessage;
  cursors: Cursors;
}

/** A message is `passed` if it is not for that bot. */
export type Outcome = 'passed' | 'taken' | 'turnedAway';

/** Decides what becomes of each message, for all the bots of a room. */
export class Reception {
  /** In one channel, each bot has to see what the others have done. */
  readonly #queueOf = remembered<[channelId: string], Serial>(() => new Serial());
  readonly #cap = new RateCap();
  readonly #taker: Taker;

  constructor(private readonly parts: BridgeParts) {
    this.#taker = new Taker(parts);
  }

  /** Rejects for a failure that may pass. Given the message again, it goes on where it was. */
  async receive({ bot, message, cursors }: Arrival): Promise<Outcome> {
    const offer = await this.#read(bot, message);
    return offer
      ? this.#queueOf(message.channel_id).run(() => this.#decide(offer, cursors))
      : 'passed';
  }

  async #read(bot: Bot, message: APIMessage): Promise<Offer | undefined> {
    const { parts } = this;
    if (!isHeard(parts, message) || message.author.id === bot.self?.userId || wasServed(message)) {
      return undefined;
    }
    const { channelId } = parts.settings;
    const isInThread = message.channel_id !== channelId;
    const said = await readSpeech(parts, message, async () =>
      isInThread ? historyBefore(bot, message, channelId) : [],
    );
    return (
      said && { ...said, bot, isInThread, threadId: isInThread ? message.channel_id : message.id }
    );
  }

  async #decide(offer: Offer, cursors: Cursors): Promise<Outcome> {
    const { parts } = this;
    const { bot, speech, earlier, threadId, isInThread } = offer;
    const { name } = bot.settings;
    const standing = isInThread ? standingOf(parts, threadId, earlier) : undefined;
    if (!respondersTo(speech, standing).includes(name)) {
      return 'passed';
    }
    if (parts.ledger.members.roster && isForNeighbour(offer, addresseesOf(parts))) {
      return 'passed';
    }
    const takers = await takersOf(parts, threadId, speech);
    if (speech.named.length > 0 ? takers.includes(name) : takers.length > 0) {
      return 'passed';
    }
    if (takers.length === 0 && (await this.#holdsBack(offer))) {
      return 'turnedAway';
    }
    if (isInThread && !parts.links.inThread(threadId).some((link) => link.bot === name)) {
      // Read again after a crash, what came before the link would seem to be for this bot.
      await cursors.save();
    }
    return (await this.#taker.take(offer)) ? 'taken' : 'turnedAway';
  }

  /** Whether the loop guard or the cap keeps the message from the room. Each says so once. */
  async #holdsBack({ bot, speech, earlier, threadId }: Offer): Promise<boolean> {
    const { parts } = this;
    const { role, message, name } = speech;
    const pause = role === 'agent' ? await pauseFor(parts, speech, threadId, earlier) : undefined;
    if (pause) {
      await turnAway(parts, bot, message, pauseNotice(pause));
      return true;
    }
    const pace = role === 'owner' ? 'within' : this.#cap.judge(message.author.id, message.id);
    if (pace === 'capped') {
      await turnAway(parts, bot, message, capNotice(name, message.id));
    }
    return pace !== 'within';
  }
}

/** The bot has marked it, so it has had it: for another room, unless this one has it too. */
function wasServed(message: APIMessage): boolean {
  return ownStatuses(message).length > 0;
}
