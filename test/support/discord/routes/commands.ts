import { RESTJSONErrorCodes as Code, type APIApplicationCommand } from 'discord-api-types/v10';
import * as z from 'zod';
import { parsed } from '../limits';
import type { Application } from '../model';
import { Refusal, demand } from '../refusal';
import type { Call, Routes } from '../request';
import { snowflake } from '../snowflakes';
import { guildOf } from './reach';

const CREATIONS_A_DAY = 200;
const creations = new WeakMap<Application, number>();

const named = {
  name: z.string().regex(/^[-_a-z\d]{1,32}$/),
  description: z.string().min(1).max(100),
};
const commandSchema = z.looseObject({
  ...named,
  options: z.array(z.looseObject(named)).max(25).optional(),
});

export const COMMAND_ROUTES: Routes = Object.assign(
  {},
  ...['/applications/:app/commands', '/applications/:app/guilds/:guild/commands'].map(
    (path): Routes => ({
      [`GET ${path}`]: registered,
      [`POST ${path}`]: (call) => register(call, [parsed(commandSchema, call.body)])[0],
      [`PUT ${path}`]: (call) => {
        const earlier = registered(call);
        const commands = register(call, parsed(z.array(commandSchema), call.body));
        call.bot.commands = call.bot.commands.filter((each) => !earlier.includes(each));
        return commands;
      },
    }),
  ),
);

function registered(call: Call): APIApplicationCommand[] {
  const { bot, params } = call;
  demand(params.app === bot.id, 'the application is another');
  const guildId = params.guild && guildOf(call).id;
  return bot.commands.filter(({ guild_id }) => guild_id === guildId);
}

/** A command takes the place, and the id, of one with its name. */
function register(call: Call, bodies: z.infer<typeof commandSchema>[]): APIApplicationCommand[] {
  const { bot, params } = call;
  bot.registrations++;
  return bodies.map((body) => {
    const earlier = registered(call).find(({ name }) => name === body.name);
    creations.set(bot, (creations.get(bot) ?? 0) + Number(!earlier));
    if (creations.get(bot) > CREATIONS_A_DAY) {
      const code = Code.MaximumDailyApplicationCommandCreatesReached;
      throw new Refusal(400, code, 'Max number of daily application command creates reached');
    }
    const command = {
      ...{ type: 1, default_member_permissions: null, nsfw: false, ...body },
      ...{ id: earlier?.id ?? snowflake(), version: snowflake() },
      ...{ application_id: bot.id, guild_id: params.guild },
    } as APIApplicationCommand;
    bot.commands = [...bot.commands.filter((each) => each !== earlier), command];
    return command;
  });
}
