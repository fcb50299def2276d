import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import { channelPayload, guildPayload, memberPayload, rolePayload } from '../payloads';
import { Refusal, demand, found } from '../refusal';
import { limitOf, type Routes } from '../request';
import { guildOf } from './reach';

export const GUILD_ROUTES: Routes = {
  'GET /guilds/:guild': (call) => guildPayload(guildOf(call)),
  'GET /guilds/:guild/roles': (call) => guildOf(call).roles.map(rolePayload),
  'GET /guilds/:guild/channels': (call) =>
    call.world.channelsOf(guildOf(call)).map((channel) => channelPayload(channel)),
  'GET /guilds/:guild/members/:user': (call) => {
    const guild = guildOf(call);
    found(guild.members.get(call.params.user), Code.UnknownMember);
    return memberPayload(call.world, guild, call.params.user);
  },
  'GET /guilds/:guild/members/search': (call) => {
    const guild = guildOf(call);
    const start = call.query.query?.toLowerCase();
    demand(start, 'query is required');
    return [...guild.members.keys()]
      .map((id) => memberPayload(call.world, guild, id))
      .filter(({ user }) => user.username.toLowerCase().startsWith(start))
      .slice(0, limitOf(call, 1, 1000));
  },
  // Listing takes a privileged intent that no bot here has.
  'GET /guilds/:guild/members': () => {
    throw new Refusal(403, Code.MissingAccess, 'Missing Access');
  },
};
