import type { APIMessage } from 'discord-api-types/v10';
import { counted } from '../../common/counted';
import type { Bot } from '../gateway/contract';
import { EMOJI } from '../glyphs';
import type { BridgeParts } from '../parts';
import { fitted, inlineCode, plain } from '../text/escape';
import type { LeftOut } from './attachments';
import type { Pause } from './loop-guard';
import { MOST_A_MINUTE } from './rate-cap';

const MOST_CAUSE_LENGTH = 1500;
const MOST_NAME_LENGTH = 80;
/** The channel's later messages wait as long. */
const LONGEST_TELLING_MS = 10_000;

/** A line of the bridge's own. One key is posted once, whichever bot comes to it first. */
export interface Notice {
  key: string;
  content: string;
}

/** Posts it in `channelId`, as a reply if the message is there. */
export async function tell(
  { outbox }: BridgeParts,
  bot: Bot,
  message: Pick<APIMessage, 'id' | 'channel_id'>,
  { key, content }: Notice,
  channelId = message.channel_id,
): Promise<void> {
  const replyTo = channelId === message.channel_id ? message.id : undefined;
  const post = { key, channelId, replyTo, causes: [], body: { content } };
  if (!(await outbox.find(key))) {
    await outbox.show(bot, { ...post, subject: { kind: 'cue' } });
  }
}

/**
 * Says why a message is not taken. If the bridge closes first it rejects, so that the next one
 * reads the message again and its writer is not left without a word.
 */
export function turnAway(
  parts: BridgeParts,
  bot: Bot,
  message: APIMessage,
  notice: Notice,
  channelId?: string,
): Promise<void> {
  return parts.waits.atMost(LONGEST_TELLING_MS, tell(parts, bot, message, notice, channelId));
}

export function pointToChannel(parts: BridgeParts, bot: Bot, message: APIMessage): void {
  const content = `I take no messages here. Mention me in <#${parts.settings.channelId}> to start a conversation.`;
  parts.detach(tell(parts, bot, message, { key: `pointer:${message.id}`, content }));
}

export function refusalNotice(bot: string, messageId: string, cause: string): Notice {
  return {
    key: `refusal:${messageId}/${bot}`,
    content: `${EMOJI.warning} ${plain(bot)} did not get this message. ${fitted(cause, MOST_CAUSE_LENGTH)}`,
  };
}

export function leftOutNotice(bot: string, messageId: string, files: LeftOut[]): Notice {
  const lines = files.map(({ name, reason }) => {
    return `${EMOJI.warning} ${fitted(name, MOST_NAME_LENGTH, inlineCode)} is left out: ${reason}.`;
  });
  return { key: `left-out:${messageId}/${bot}`, content: lines.join('\n') };
}

export function capNotice(sender: string, messageId: string): Notice {
  return {
    key: `cap:${messageId}`,
    content:
      `${EMOJI.warning} ${plain(sender)} has sent more than ${MOST_A_MINUTE} messages in a minute. ` +
      'This one is not taken, nor are others until there are fewer.',
  };
}

export function pauseNotice({ id, limit, of }: Pause): Notice {
  const content =
    of === 'turns'
      ? `Bots have prompted each other ${counted(limit, 'time')} in a row. They are paused until a person writes here.`
      : `Bots have talked in ${counted(limit, 'thread')} since a person last wrote to an agent. They can start no other until one does.`;
  return { key: `pause:${id}`, content: `${EMOJI.warning} ${content}` };
}
