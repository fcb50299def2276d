import { GatewayDispatchEvents as Event, GatewayIntentBits as Intent } from 'discord-api-types/v10';
import type { Message } from './model';
import { memberPayload } from './payloads';
import type { World } from './world';

export function addReaction(world: World, message: Message, userId: string, emoji: string): void {
  const users = message.reactors.get(emoji) ?? [];
  if (users.includes(userId)) {
    return;
  }
  message.reactors.set(emoji, [...users, userId]);
  const { guild } = message.channel;
  announce(world, Event.MessageReactionAdd, message, emoji, {
    user_id: userId,
    member: guild && memberPayload(world, guild, userId),
    message_author_id: message.author.id,
  });
}

export function removeReaction(world: World, message: Message, userId: string, emoji: string) {
  const users = message.reactors.get(emoji) ?? [];
  if (!users.includes(userId)) {
    return;
  }
  const others = users.filter((id) => id !== userId);
  if (others.length > 0) {
    message.reactors.set(emoji, others);
  } else {
    message.reactors.delete(emoji);
  }
  announce(world, Event.MessageReactionRemove, message, emoji, { user_id: userId });
}

function announce(world: World, type: Event, message: Message, name: string, more: object): void {
  const { id, channel } = message;
  const where = { message_id: id, channel_id: channel.id, guild_id: channel.guild?.id };
  const data = { ...where, ...more, emoji: { id: null, name }, burst: false, type: 0 };
  const intent = channel.isDm ? Intent.DirectMessageReactions : Intent.GuildMessageReactions;
  world.events.emit({ type, channel, intent, dataFor: () => data });
}
