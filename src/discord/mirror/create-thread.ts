import {
  ChannelType,
  Routes,
  ThreadAutoArchiveDuration,
  type APIThreadChannel,
  type RESTGetAPIGuildThreadsResult,
  type RESTPostAPIChannelThreadsJSONBody,
} from 'discord-api-types/v10';
import { messageOf } from '../../common/errors';
import { isFinal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';

/**
 * Answers with the id of a new thread in the room's channel. The request has no nonce, so each of
 * its attempts whose answer was lost has left a thread: one of those will do, and the rest are archived.
 */
export async function createThread(parts: BridgeParts, bot: Bot, name: string): Promise<string> {
  const route = Routes.threads(parts.settings.channelId);
  const body: RESTPostAPIChannelThreadsJSONBody = {
    name,
    type: ChannelType.PublicThread,
    auto_archive_duration: ThreadAutoArchiveDuration.OneWeek,
  };
  const { id } = await bot
    .request<APIThreadChannel>({ method: 'POST', route, body })
    .catch(async (error: unknown) => {
      const [landed] = isFinal(error) ? [] : await unusedThreads(parts, bot, name);
      if (!landed) {
        throw new Error(`Discord did not open a thread: ${messageOf(error)}`, { cause: error });
      }
      return landed;
    });
  const spares = (await unusedThreads(parts, bot, name)).filter((thread) => thread.id !== id);
  for (const spare of spares) {
    // Deleting takes a permission that the bot does not ask for.
    const route = Routes.channel(spare.id);
    parts.detach(bot.request({ method: 'PATCH', route, body: { archived: true } }));
  }
  return id;
}

/** The bot's own of that name, in which nothing was ever said. None if Discord does not tell. */
async function unusedThreads(
  { settings, links }: BridgeParts,
  bot: Bot,
  name: string,
): Promise<APIThreadChannel[]> {
  const { guildId, userId } = bot.self ?? (await bot.connected());
  const route = Routes.guildActiveThreads(guildId);
  const { threads } = await bot
    .request<RESTGetAPIGuildThreadsResult>({ method: 'GET', route })
    .catch(() => ({ threads: [] }));
  return (threads as APIThreadChannel[]).filter(
    (thread) =>
      thread.parent_id === settings.channelId &&
      thread.owner_id === userId &&
      thread.name === name &&
      !thread.last_message_id &&
      links.inThread(thread.id).length === 0,
  );
}
