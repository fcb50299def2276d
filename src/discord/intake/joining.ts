import { RESTJSONErrorCodes, Routes, ThreadAutoArchiveDuration } from 'discord-api-types/v10';
import { tipOf } from '../../ledger/read-frontier';
import { isRefusal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';
import { renderThreadName } from '../mirror/render/thread-name';
import type { BridgeParts } from '../parts';
import { speakerOf, type Speech } from './speech';

/** Opens the thread on a message in the channel, unless it has one. Its id is the message's. */
export async function openThreadOn(bot: Bot, speech: Speech, words: string): Promise<void> {
  const { channel_id: channelId, id } = speech.message;
  const name = renderThreadName(words, bot.settings.name);
  try {
    await bot.request({
      method: 'POST',
      route: Routes.threads(channelId, id),
      body: { name, auto_archive_duration: ThreadAutoArchiveDuration.OneWeek },
    });
  } catch (error) {
    if (!isRefusal(error, RESTJSONErrorCodes.ThreadAlreadyCreatedForMessage)) {
      throw error;
    }
  }
}

export interface Joining {
  bot: string;
  agent: string;
  threadId: string;
  speech: Speech;
}

/** Links a conversation to the thread, and answers with it. Done again, it finds the same one. */
export async function joinThread(parts: BridgeParts, joining: Joining): Promise<string> {
  const { room, ledger, links, settings } = parts;
  const { bot, agent, threadId, speech } = joining;
  const link = { bot, threadId, channelId: settings.channelId };
  const resumed = resumable(parts, joining);
  if (resumed !== undefined) {
    // What was said while it was not mirrored stays out of the thread.
    await ledger.flush();
    await links.add({ ...link, scope: resumed, since: await tipOf(ledger.store, resumed) });
    return resumed;
  }
  const { scope } = await room.run({
    type: 'newConversation',
    agent,
    key: conversationKey(bot, speech.id),
    speaker: speakerOf(speech),
  });
  await links.add({ ...link, scope });
  return scope;
}

export function conversationKey(bot: string, messageId: string): string {
  return `discord:${messageId}/${bot}`;
}

/** The conversation that the thread had before. It may have gone on in private, so only for the owner. */
function resumable(
  { links, view }: BridgeParts,
  { bot, agent, threadId, speech }: Joining,
): string | undefined {
  const former = links.formerIn(threadId).find((link) => link.bot === bot);
  const own = view().agents.find(({ id }) => id === agent)?.conversations;
  const scope = own?.find((each) => each.scope === former?.scope)?.scope;
  return speech.role === 'owner' && scope !== undefined && !links.of(scope) ? scope : undefined;
}
