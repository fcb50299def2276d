import {
  Routes,
  type APIChannel,
  type APIMessage,
  type APIThreadChannel,
  type RESTGetAPIChannelThreadsArchivedPublicResult,
  type RESTGetAPIGuildThreadsResult,
} from 'discord-api-types/v10';
import { isFinal } from '../delivery/refusals';
import type { Bot, RestRequest } from '../gateway/contract';
import { oldestFirst } from './snowflakes';

export const PAGE_SIZE = 100;
const HISTORY_SIZE = 50;

/** The next page of a channel, oldest first. One that cannot be read has none. */
export function messagesAfter(bot: Bot, channelId: string, after: string): Promise<APIMessage[]> {
  return readMessages(bot, channelId, { after, limit: String(PAGE_SIZE) });
}

/** What precedes a message in a thread, oldest first, with the message that the thread is on. */
export async function historyBefore(
  bot: Bot,
  { id, channel_id: threadId }: APIMessage,
  parentId: string,
): Promise<APIMessage[]> {
  const page = await readMessages(bot, threadId, { before: id, limit: String(HISTORY_SIZE) });
  const starter =
    page.length < HISTORY_SIZE
      ? await read<APIMessage>(bot, Routes.channelMessage(parentId, threadId))
      : undefined;
  return starter ? [starter, ...page] : page;
}

export function readChannel(bot: Bot, channelId: string): Promise<APIChannel | undefined> {
  return read(bot, Routes.channel(channelId));
}

/** A channel's active threads, and those that were archived since that time. */
export async function threadsOf(
  bot: Bot,
  { guildId, channelId }: { guildId: string; channelId: string },
  since: number,
): Promise<APIThreadChannel[]> {
  const active = await bot.request<RESTGetAPIGuildThreadsResult>({
    method: 'GET',
    route: Routes.guildActiveThreads(guildId),
  });
  const threads = active.threads as APIThreadChannel[];
  const own = threads.filter((thread) => thread.parent_id === channelId);
  return [...own, ...(await archivedSince(bot, channelId, since))];
}

/** Discord lists them by the time of archiving, latest first. */
async function archivedSince(
  bot: Bot,
  channelId: string,
  since: number,
): Promise<APIThreadChannel[]> {
  const found: APIThreadChannel[] = [];
  let before: string | undefined;
  do {
    const page = await bot.request<RESTGetAPIChannelThreadsArchivedPublicResult>({
      method: 'GET',
      route: Routes.channelThreads(channelId, 'public'),
      query: { limit: String(PAGE_SIZE), ...(before && { before }) },
    });
    found.push(...(page.threads as APIThreadChannel[]));
    before = page.has_more ? found.at(-1)?.thread_metadata?.archive_timestamp : undefined;
  } while (before !== undefined && Date.parse(before) >= since);
  return found;
}

async function readMessages(
  bot: Bot,
  channelId: string,
  query: Record<string, string>,
): Promise<APIMessage[]> {
  const page = await read<APIMessage[]>(bot, Routes.channelMessages(channelId), query);
  return oldestFirst(page ?? []);
}

/** Undefined if it is gone or out of the bot's reach. */
async function read<Result>(
  bot: Bot,
  route: RestRequest['route'],
  query?: RestRequest['query'],
): Promise<Result | undefined> {
  try {
    return await bot.request<Result>({ method: 'GET', route, query });
  } catch (error) {
    if (isFinal(error)) {
      return undefined;
    }
    throw error;
  }
}
