import {
  ApplicationCommandOptionType,
  Routes,
  type APIApplicationCommand,
  type RESTPostAPIChatInputApplicationCommandsJSONBody,
} from 'discord-api-types/v10';
import type { Bot, Self } from '../gateway/contract';

export const USUAL_COUNT = 15;
export const MOST_COUNT = 500;

export const TIMELINE_COMMAND = {
  name: 'timeline',
  description: 'Shows you, and nobody else, what has been said and done here',
  options: [
    {
      type: ApplicationCommandOptionType.Integer,
      name: 'count',
      description: `How many of the latest records to show (${USUAL_COUNT} by default)`,
      min_value: 1,
      max_value: MOST_COUNT,
    },
    {
      type: ApplicationCommandOptionType.String,
      name: 'text',
      description: 'Show only the records that hold this text',
      max_length: 200,
    },
  ],
} satisfies RESTPostAPIChatInputApplicationCommandsJSONBody;

/** Only if it differs, since Discord counts registrations. The bot's other commands stay. */
export async function registerTimeline(bot: Bot, { applicationId, guildId }: Self): Promise<void> {
  const route = Routes.applicationGuildCommands(applicationId, guildId);
  const commands = await bot.request<APIApplicationCommand[]>({ method: 'GET', route });
  if (!commands.some((command) => covers(command, TIMELINE_COMMAND))) {
    await bot.request({ method: 'POST', route, body: TIMELINE_COMMAND });
  }
}

/** Discord answers with what it was given, and with fields of its own. */
function covers(found: unknown, wanted: unknown): boolean {
  if (!isObject(found) || !isObject(wanted)) {
    return found === wanted;
  }
  const hasOthers = Array.isArray(wanted) && found.length !== wanted.length;
  return !hasOthers && Object.entries(wanted).every(([key, value]) => covers(found[key], value));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
