import * as z from 'zod';
import type { TypeAmong } from '../command-type';

const scope = z.string();

export const discordCommandSchemas = [
  /** Reads the setting and the tokens again, and connects or disconnects to match them. */
  z.object({ type: z.literal('loadDiscord') }),
  /** Gives a conversation a thread, or answers with the one that it has. */
  z.object({ type: z.literal('mirrorToDiscord'), scope, bot: z.string().optional() }),
  /** The thread stays as it is. */
  z.object({ type: z.literal('stopMirroring'), scope }),
] as const;

export type DiscordCommandType = TypeAmong<typeof discordCommandSchemas>;

export interface DiscordResults {
  mirrorToDiscord: { url: string };
}
