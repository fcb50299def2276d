import { MessageType, Routes, type APIMessage } from 'discord-api-types/v10';
import type { Bot } from '../gateway/contract';
import type { Posting } from './book';
import type { DeliveryParts } from './parts';
import { likenessOf } from './payload';
import { isFinal } from './refusals';

const PAGE_SIZE = 100;
/** How far this machine's clock may be ahead of Discord's. */
const CLOCK_MARGIN_MS = 15 * 60_000;

/**
 * The message that one of these attempts became, though no answer came. Discord forgets a nonce
 * within minutes and leaves it out of history, so it is known by its author and its text.
 */
export async function landingOf(
  parts: DeliveryParts,
  bot: Bot,
  postings: Posting[],
): Promise<APIMessage | undefined> {
  const since = Math.min(...postings.map(({ time }) => time)) - CLOCK_MARGIN_MS;
  for (const channelId of new Set(postings.map(({ patch }) => patch.channelId))) {
    for await (const message of messagesSince(parts, bot, channelId, since)) {
      const likeness = isOwnPost(bot, message) && likenessOf(message);
      const isAlike = postings.some(({ patch }) => patch.likeness === likeness);
      // Two posts may well say the same.
      if (isAlike && (await parts.book.keyOf(message.id)) === undefined) {
        return message;
      }
    }
  }
  return undefined;
}

function isOwnPost({ self }: Bot, { author, type, webhook_id }: APIMessage): boolean {
  const isOrdinary = [MessageType.Default, MessageType.Reply].includes(type) && !webhook_id;
  return isOrdinary && author.id === self?.userId;
}

/** Newest first. None if the bot may not read them, which leaves only the nonce to rely on. */
async function* messagesSince(
  { courier }: DeliveryParts,
  bot: Bot,
  channelId: string,
  since: number,
): AsyncGenerator<APIMessage> {
  const route = Routes.channelMessages(channelId);
  let query: Record<string, string> = { limit: String(PAGE_SIZE) };
  for (;;) {
    const page = await courier
      .request<APIMessage[]>(bot, { method: 'GET', route, query })
      .catch((error: unknown) => {
        if (!isFinal(error)) {
          throw error;
        }
        return [];
      });
    const recent = page.filter(({ timestamp }) => Date.parse(timestamp) >= since);
    yield* recent;
    const oldest = recent[PAGE_SIZE - 1];
    if (!oldest) {
      return;
    }
    query = { ...query, before: oldest.id };
  }
}
