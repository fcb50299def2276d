import { realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { attempt } from '../common/attempt';
import { DEFAULT_TOKEN_VARIABLE, DISCORD_SETTING } from '../room/discord/tokens';
import { parseSetting } from '../room/settings';

export { DISCORD_SETTING };

// As a JSON number, an id would lose its last digits.
const EXPECTED_ID = 'expected a Discord id in quotes, such as "123456789012345678"';
const id = z.string(EXPECTED_ID).regex(/^\d{1,20}$/, EXPECTED_ID);

const EXPECTED_FOLDER = 'expected a folder’s full path';
const NO_TOKEN_HERE =
  'A token does not go in the settings. Run "Quipu: Connect Discord", or name a variable in "tokenEnv"';

const botSchema = z.strictObject(
  {
    name: z.string().trim().min(1, 'expected a name'),
    /** The name of the room's agent that it speaks for, if not its own. */
    agent: z.string().trim().min(1).optional(),
    /** The type of that agent, if it has to be added. */
    agentType: z.string().optional(),
    // A token that was put here by mistake would be quoted in messages.
    tokenEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable, without a $')
      .optional(),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys' && issue.keys.includes('token')
        ? NO_TOKEN_HERE
        : undefined,
  },
);

const roomSchema = z.strictObject({
  channelId: id,
  humans: z.array(id).optional(),
  peers: z.array(id).optional(),
  bots: z
    .array(botSchema)
    .min(1, 'expected at least one bot')
    .refine((bots) => new Set(bots.map(({ name }) => name)).size === bots.length, {
      error: 'expected a name of its own for each bot',
    }),
});

/** A relative one would mean another folder in each process. */
const folderSchema = z
  .string()
  .transform(withHome)
  .refine((folder) => path.isAbsolute(folder));

const settingSchema = roomSchema.extend({
  ownerId: id,
  apiUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** If present, only these folders connect, each with what differs for it. */
  rooms: z
    .record(folderSchema, roomSchema.partial(), {
      error: ({ code }) => (code === 'invalid_key' ? EXPECTED_FOLDER : undefined),
    })
    .optional(),
});

const listingSchema = z.object({ rooms: z.record(z.string(), z.unknown()) });

export type BotSettings = z.infer<typeof botSchema>;
export type DiscordSetting = z.infer<typeof settingSchema>;
/** The setting as it holds for one room. */
export type DiscordSettings = Omit<DiscordSetting, 'rooms'>;

/**
 * Undefined if Discord is not set up for the folder. `raw` must be the user's own value: a
 * repository could otherwise name the owner, or have the token sent to an address of its choice.
 */
export function discordSettings(raw: unknown, folder: string): DiscordSettings | undefined {
  if (isBlank(raw)) {
    return undefined;
  }
  const { rooms, ...shared } = parseSetting(settingSchema, raw, DISCORD_SETTING);
  if (!rooms) {
    return shared;
  }
  const own = Object.entries(rooms).find(([key]) => namesFolder(key, folder));
  return own && { ...shared, ...own[1] };
}

/** Whether a key of `rooms` means the folder. */
export function namesFolder(key: string, folder: string): boolean {
  return path.relative(real(withHome(key)), real(folder)) === '';
}

/** Whether `rooms` lists the folder, however wrong the rest of the setting may be. */
export function isListed(raw: unknown, folder: string): boolean {
  const rooms = listingSchema.safeParse(raw).data?.rooms ?? {};
  return Object.keys(rooms).some((key) => namesFolder(key, folder));
}

/** The environment variable that may hold a bot's token. Only a room's sole bot has one by default. */
export function tokenVariable(bot: BotSettings, bots: BotSettings[]): string | undefined {
  return bot.tokenEnv ?? (bots.length === 1 ? DEFAULT_TOKEN_VARIABLE : undefined);
}

/** An address alone only says where "Connect Discord" is to look. */
function isBlank(raw: unknown): boolean {
  const value = raw ?? {};
  const isObject = typeof value === 'object' && !Array.isArray(value);
  return isObject && Object.keys(value).every((key) => key === 'apiUrl');
}

function withHome(folder: string): string {
  return folder.replace(/^~(?=$|[/\\])/, () => os.homedir());
}

/** The editor may know a folder by a link, and a terminal by where that leads. */
function real(folder: string): string {
  return attempt(() => realpathSync.native(folder)) ?? folder;
}
