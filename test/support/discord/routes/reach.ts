import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import type { Channel, Guild, Message } from '../model';
import { need, type Permission } from '../permissions';
import { Refusal, found } from '../refusal';
import type { Call } from '../request';

/** The channel that a path names, if the bot may do that there. */
export function channelOf({ world, params, bot }: Call, ...permissions: Permission[]): Channel {
  const channel = world.channel(params.channel);
  need(channel, bot.id, ...permissions);
  return channel;
}

export function messageOf(call: Call, ...permissions: Permission[]): Message {
  return call.world.message(channelOf(call, ...permissions), call.params.message);
}

export function guildOf({ world, params, bot }: Call): Guild {
  const named = world.guilds.find(({ id }) => id === params.guild);
  const guild = found(named, Code.UnknownGuild);
  if (!guild.members.has(bot.id)) {
    throw new Refusal(403, Code.MissingAccess, 'Missing Access');
  }
  return guild;
}
