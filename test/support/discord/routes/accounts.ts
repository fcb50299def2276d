import { ApplicationFlags } from 'discord-api-types/v10';
import * as z from 'zod';
import { dmBetween } from '../channels';
import { parsed } from '../limits';
import { channelPayload } from '../payloads';
import { guildPermissions } from '../permissions';
import type { Call, Routes } from '../request';

export const ACCOUNT_ROUTES: Routes = {
  'GET /gateway/bot': ({ world, bot }) => ({
    url: world.origin.replace('http', 'ws'),
    shards: 1,
    session_start_limit: {
      total: 1000,
      remaining: 1000 - bot.logins,
      reset_after: 86_400_000,
      max_concurrency: 1,
    },
  }),
  'GET /applications/@me': application,
  'GET /oauth2/applications/@me': application,
  'GET /users/@me': ({ bot }) => bot.user,
  'GET /users/:user': ({ world, params }) => world.user(params.user),
  'GET /users/@me/guilds': ({ world, bot }) =>
    world.guildsOf(bot).map((guild) => ({
      ...{ id: guild.id, name: guild.name, icon: null, owner: false, features: [] },
      permissions: String(guildPermissions(guild, bot.id)),
    })),
  // It succeeds even if DMs are closed: only sending fails.
  'POST /users/@me/channels': ({ world, bot, body }) => {
    const { recipient_id } = parsed(z.strictObject({ recipient_id: z.string() }), body);
    return channelPayload(dmBetween(world, bot.user, world.user(recipient_id)), bot.id);
  },
};

function application({ world, bot }: Call): object {
  return {
    ...{ id: bot.id, name: bot.user.username, icon: null, description: '', team: null },
    ...{ bot: bot.user, bot_public: false, bot_require_code_grant: false },
    owner: world.applicationOwner,
    flags: bot.hasMessageContent ? ApplicationFlags.GatewayMessageContentLimited : 0,
  };
}
