import { RESTJSONErrorCodes as Code, Routes } from 'discord-api-types/v10';
import { Emitter } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Recent } from '../../common/recent';
import type { Bot, RefusalError, RestRequest } from '../gateway/contract';
import { Waits } from '../waits';
import type { Loss } from './contract';
import { isRefusal, lossOf } from './refusals';

/** A failure is logged once it has lasted a few seconds. */
const QUIET_ATTEMPTS = 5;

/** Carries requests to Discord for as long as it takes. All its waiting ends when it is closed. */
export class Courier {
  readonly losses = new Emitter<Loss>();
  readonly #closing = new AbortController();
  readonly waits = new Waits(this.#closing.signal);
  readonly #warned = new Recent<true>(100);

  constructor(private readonly log: Log) {}

  /** Runs `attempt` until it succeeds or Discord refuses it. */
  persist<Result>(bot: Bot, attempt: () => Promise<Result>): Promise<Result> {
    return this.waits.persist(bot, attempt, {
      onFailure: (error, earlier) => {
        if (earlier === QUIET_ATTEMPTS) {
          this.warn(bot, `cannot deliver, and keeps trying: ${messageOf(error)}`);
        }
      },
    });
  }

  request<Result>(bot: Bot, request: RestRequest): Promise<Result> {
    return this.waits.whileOpen(() => bot.request<Result>(request));
  }

  /** For edits, pins and reactions, which unlike a new message do not wake an archived thread. */
  async requestIn(bot: Bot, channelId: string, request: RestRequest): Promise<void> {
    try {
      await this.request(bot, request);
    } catch (error) {
      if (!isRefusal(error, Code.InvalidActionOnArchivedThread)) {
        throw error;
      }
      const route = Routes.channel(channelId);
      await this.request(bot, { method: 'PATCH', route, body: { archived: false } });
      await this.request(bot, request);
    }
  }

  /** Says why a post could not be sent or edited, and whether its channel is lost. */
  giveUp(bot: Bot, deed: string, channelId: string, refusal: RefusalError): void {
    this.warn(bot, `could not ${deed} in channel ${channelId}: ${refusal.message}`);
    const reason = lossOf(refusal);
    if (reason) {
      this.losses.emit({ bot: bot.settings.name, channelId, reason });
    }
  }

  /** For a pin or a reaction, whose permission the channel can do without. */
  goWithout(bot: Bot, deed: string, channelId: string, refusal: RefusalError): void {
    if (isRefusal(refusal, Code.UnknownChannel, Code.ThreadLocked)) {
      this.giveUp(bot, deed, channelId, refusal);
    } else if (isRefusal(refusal, Code.MissingPermissions, Code.MissingAccess)) {
      this.warn(bot, `has no permission to ${deed} in channel ${channelId}, and goes on without.`);
    } else if (!isRefusal(refusal, Code.UnknownMessage)) {
      this.warn(bot, `could not ${deed} in channel ${channelId}: ${refusal.message}`);
    }
  }

  /** The same words are not repeated for each post. */
  warn(bot: Bot, text: string): void {
    const line = `Discord: ${bot.settings.name} ${text}`;
    if (!this.#warned.get(line)) {
      this.#warned.set(line, true);
      this.log.warn(line);
    }
  }

  close(): void {
    this.#closing.abort(new Error('The bridge to Discord is closed.'));
  }
}
