import { RESTJSONErrorCodes } from 'discord-api-types/v10';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { AgentState } from '../../room/views';
import { isFinal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { fetchAttachments, mayBeImage } from './attachments';
import { agentFor } from './bot-agent';
import { joinThread, openThreadOn } from './joining';
import { leftOutNotice, refusalNotice, tell, turnAway } from './notices';
import { promptOf, wordsFor } from './prompt';
import type { Said } from './speech';

/** The channel's later messages wait as long. */
const LONGEST_START_MS = 30_000;

/** A message that one bot may answer. */
export interface Offer extends Said {
  bot: Bot;
  /** For a message in the channel itself, that of the thread which it has or is to get. */
  threadId: string;
  isInThread: boolean;
}

/** The message cannot be taken, and trying again would not change that. */
class Declined extends Error {}

/** Brings a message to the room. Each step finds what an earlier try has left of it. */
export class Taker {
  /** Two mentions must not add an agent twice. */
  readonly #agents = new Serial();

  constructor(private readonly parts: BridgeParts) {}

  /** Answers with whether the room has it. If not, its sender has been told why. */
  async take(offer: Offer): Promise<boolean> {
    try {
      await this.#send(offer, this.#scopeOf(offer) ?? (await this.#join(offer)));
      return true;
    } catch (error) {
      if (error instanceof Declined) {
        await this.#refuse(offer, error.message);
      } else if (!isFinal(error)) {
        throw error;
      } else if (error.code !== RESTJSONErrorCodes.UnknownMessage.valueOf()) {
        await this.#refuse(offer, `Discord did not let it open a thread: ${error.message}`);
      }
      return false;
    }
  }

  #scopeOf({ bot, threadId }: Offer): string | undefined {
    return this.parts.links.inThread(threadId).find((link) => link.bot === bot.settings.name)
      ?.scope;
  }

  async #join({ bot, speech, threadId, isInThread }: Offer): Promise<string> {
    const { parts } = this;
    const { name } = bot.settings;
    const agent = await this.#ask(() => this.#agents.run(() => agentFor(parts, bot.settings)));
    if (!isInThread) {
      await openThreadOn(bot, speech, wordsFor(parts, speech, name));
    }
    return this.#ask(() => joinThread(parts, { bot: name, agent, threadId, speech }));
  }

  async #send(offer: Offer, scope: string): Promise<void> {
    const { parts } = this;
    const { bot, speech, threadId } = offer;
    const files = speech.message.attachments;
    const acceptsImages = files.some(mayBeImage) && (await this.#mayAcceptImages(scope));
    const { attachments, leftOut } = await fetchAttachments(bot, files, { acceptsImages });
    const command = await promptOf(parts, offer, scope, attachments);
    if (leftOut.length > 0) {
      const notice = leftOutNotice(bot.settings.name, speech.id, leftOut);
      parts.detach(tell(parts, bot, speech.message, notice, threadId));
    }
    await this.#ask(() => parts.room.run(command));
  }

  /** Only an agent that has started says whether it does, and an image would fail the whole turn. */
  async #mayAcceptImages(scope: string): Promise<boolean> {
    const { parts } = this;
    if (agentStateOf(parts, scope)?.state !== 'ready') {
      const start = parts.room.run({ type: 'start', scope });
      await this.#ask(() => parts.waits.atMost(LONGEST_START_MS, start));
    }
    const agent = agentStateOf(parts, scope);
    return agent?.state !== 'ready' || agent.controls.acceptsImages;
  }

  /** A room that closes or cannot save has not refused: the message waits. */
  async #ask<Value>(task: () => Promise<Value>): Promise<Value> {
    try {
      return await task();
    } catch (error) {
      const mayPass = this.parts.closing.aborted || this.parts.view().trouble !== undefined;
      throw mayPass ? error : new Declined(messageOf(error));
    }
  }

  async #refuse(offer: Offer, cause: string): Promise<void> {
    const { parts } = this;
    const { bot, speech, threadId } = offer;
    const { id: messageId, channel_id: channelId } = speech.message;
    const notice = refusalNotice(bot.settings.name, messageId, cause);
    await turnAway(parts, bot, speech.message, notice, this.#scopeOf(offer) ? threadId : channelId);
    parts.detach(parts.outbox.mark(bot, { channelId, messageId }, 'warning'));
    parts.note({ bot: bot.settings.name, text: `did not get a message: ${cause}` });
  }
}

function agentStateOf({ view }: BridgeParts, scope: string): AgentState | undefined {
  const conversations = view().agents.flatMap((agent) => agent.conversations);
  return conversations.find((each) => each.scope === scope)?.agent;
}
