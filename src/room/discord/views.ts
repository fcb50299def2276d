/** How a bot's connection truly stands. A `reason` is a sentence that says what to do, if anything. */
export type Connection =
  | { state: 'connecting' }
  | { state: 'connected' }
  /** It goes on trying. */
  | { state: 'offline'; reason: string }
  /** Another room on this machine has the bot. It takes over when that lets go. */
  | { state: 'elsewhere'; reason: string }
  /** It tries no more until the bridge is loaded again. */
  | { state: 'failed'; reason: string; fix?: 'token' | 'intent' };

export interface BotView {
  name: string;
  connection: Connection;
  /** What the owner should fix although it is connected, such as a missing permission. */
  problems: string[];
}

/** A conversation that is mirrored. */
export interface ThreadView {
  scope: string;
  bot: string;
  /** Absent until its bot has been connected. */
  url?: string;
}

export interface DiscordView {
  bots: BotView[];
  threads: ThreadView[];
  /** How many posts Discord is yet to get. */
  waiting: number;
  /** Why no bot runs, such as a malformed setting. */
  problem?: string;
}

/** One short line for whoever watches the terminal. */
export interface OperatorNote {
  bot: string;
  text: string;
}
