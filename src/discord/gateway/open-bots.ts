import type { Log } from '../../common/log';
import type { DiscordSettings } from '../settings';
import type { Bot } from './contract';

export interface BotsPlan {
  settings: DiscordSettings;
  /** In the order of the bots. */
  tokens: (string | undefined)[];
  home: string;
  dist: string;
  /** The room's, to name it to another that wants the same bot. */
  folder: string;
  log: Log;
}

/** They begin to connect, but report nothing before this has returned. */
export declare function openBots(plan: BotsPlan): Bot[];
