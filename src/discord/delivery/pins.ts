import {
  RESTJSONErrorCodes as Code,
  Routes,
  type RESTGetAPIChannelMessagesPinsResult,
} from 'discord-api-types/v10';
import type { Bot } from '../gateway/contract';
import type { MessageAddress } from './contract';
import type { Courier } from './courier';
import { isFinal, isRefusal } from './refusals';

/** A post that cannot be pinned is still of use, so a refusal is only logged. */
export async function setPinned(
  courier: Courier,
  bot: Bot,
  { channelId, messageId }: MessageAddress,
  isPinned: boolean,
): Promise<void> {
  const change = (method: 'PUT' | 'DELETE', id: string): Promise<void> =>
    courier.requestIn(bot, channelId, { method, route: Routes.channelMessagesPin(channelId, id) });
  const pin = async (): Promise<void> => {
    try {
      await change('PUT', messageId);
    } catch (error) {
      const isFull = isRefusal(error, Code.MaximumNumberOfPinsReachedForTheChannel);
      const oldest = isFull && (await oldestOwnPin(courier, bot, channelId));
      if (!oldest) {
        throw error;
      }
      await change('DELETE', oldest);
      await change('PUT', messageId);
    }
  };
  try {
    await courier.persist(bot, isPinned ? pin : () => change('DELETE', messageId));
  } catch (error) {
    if (!isFinal(error)) {
      throw error;
    }
    courier.goWithout(bot, 'pin messages', channelId, error);
  }
}

async function oldestOwnPin(
  courier: Courier,
  bot: Bot,
  channelId: string,
): Promise<string | undefined> {
  const route = Routes.channelMessagesPins(channelId);
  let query: Record<string, string> = {};
  let oldest: string | undefined;
  for (;;) {
    const { items, has_more } = await courier.request<RESTGetAPIChannelMessagesPinsResult>(bot, {
      method: 'GET',
      route,
      query,
    });
    oldest =
      items.findLast(({ message }) => message.author.id === bot.self?.userId)?.message.id ?? oldest;
    const last = items.at(-1);
    if (!has_more || !last) {
      return oldest;
    }
    query = { before: last.pinned_at };
  }
}
