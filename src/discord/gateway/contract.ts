import type { GatewayDispatchPayload } from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import type { Log } from '../../common/log';
import type { Connection } from '../../room/discord/views';
import type { BotSettings, DiscordSettings } from '../settings';

export interface BotsPlan {
  settings: DiscordSettings;
  /** In the order of the bots. */
  tokens: (string | undefined)[];
  dist: string;
  /** The room's, to name it to another that wants the same bot. */
  folder: string;
  log: Log;
}

/** Who a bot is, in the server of the room's channel. */
export interface Self {
  userId: string;
  username: string;
  applicationId: string;
  guildId: string;
  /** Its managed role, which the mention picker often inserts in its place. */
  roleId?: string;
}

export interface TextFile {
  name: string;
  text: string;
}

export interface RestRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** From `Routes`. */
  route: `/${string}`;
  query?: Record<string, string>;
  body?: object;
  files?: TextFile[];
  /** For the routes of an interaction, which carry a token of their own. */
  isAnonymous?: boolean;
}

/** Discord has answered, and asking again would not change the answer. Any other failure may pass. */
export class RefusalError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** One of `RESTJSONErrorCodes`. */
    readonly code: number,
  ) {
    super(message);
  }
}

/** One bot's connection. Only plain data goes in and comes out, since it runs in a worker. */
export interface Bot {
  readonly settings: BotSettings;
  readonly connection: Connection;
  readonly problems: string[];
  /** Absent until it has been connected, and kept through an outage. */
  readonly self: Self | undefined;
  onDidChange(listener: () => void): Disposable;
  /** After each login and each resume, when events may have been missed. */
  onDidConnect(listener: (self: Self) => void): Disposable;
  /** Events can repeat or go missing. None comes before `self` is known. */
  onEvent(listener: (event: GatewayDispatchPayload) => void): Disposable;
  /** At once if it is connected. Rejects when it is closed. */
  connected(): Promise<Self>;
  /**
   * Waits out rate limits. Rejects with a `RefusalError`, or another if it may pass. A message pings
   * nobody unless it has `allowed_mentions`. A request may reach Discord twice, so give a nonce.
   */
  request<Result = unknown>(request: RestRequest): Promise<Result>;
  /** An attachment's bytes. Rejects as `request` does, and refuses more than `limit`. */
  download(url: string, limit: number): Promise<Uint8Array>;
  close(): Promise<void>;
}
