import { setTimeout as sleep } from 'node:timers/promises';
import {
  GatewayDispatchEvents,
  Routes,
  type APIGatewayBotInfo,
  type GatewayDispatchPayload,
} from 'discord-api-types/v10';
import { Events, type Client, type REST } from 'discord.js';
import { Backoff } from '../../../common/backoff';
import { messageOf } from '../../../common/errors';
import { BAD_TOKEN, failureOf, unreachable } from '../failures';
import { loginPause } from '../login-pause';
import type { Report, WorkerOptions } from '../protocol';
import { makeClient } from './client';
import { isUnauthorized } from './perform';

const LOGIN_LIMIT_MS = 15_000;
const NOTICEABLE_MS = 10_000;
const LOST = 'The connection to Discord was lost. Quipu keeps trying.';

/** One client, for as long as its thread lives. It reports what the shard does, as `isReady` does not. */
export class Session {
  readonly #client: Client;
  readonly #backoff = new Backoff();
  #identifiedAt = -Infinity;
  #isFirstSocket = true;
  #deadline: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: WorkerOptions,
    private readonly report: (report: Report) => void,
  ) {
    this.#client = makeClient(options.apiUrl, {
      beforeConnect: (canResume) => this.#beforeConnect(canResume),
      onIdentify: () => (this.#identifiedAt = performance.now()),
    })
      .on(Events.Raw, (event: GatewayDispatchPayload) => this.#receive(event))
      .on(Events.ShardReconnecting, () => {
        this.#setDeadline();
        report({ type: 'offline', reason: LOST });
      })
      .on(Events.ShardDisconnect, ({ code }) => {
        report({ type: 'failed', connection: failureOf(code) });
      })
      .on(Events.Error, ({ message }) => report({ type: 'warning', message }));
    this.rest.setToken(options.token);
  }

  get rest(): REST {
    return this.#client.rest;
  }

  /** If this rejects, the client is of no more use. */
  async logIn(): Promise<void> {
    await this.#untilLoginIsAllowed();
    this.#setDeadline();
    try {
      await this.#client.login(this.options.token);
    } catch (error) {
      // The close code of a refused login, which says more, is reported in the same turn or before.
      await sleep(0);
      throw error;
    }
  }

  #receive(event: GatewayDispatchPayload): void {
    if (event.t === GatewayDispatchEvents.Ready || event.t === GatewayDispatchEvents.Resumed) {
      clearTimeout(this.#deadline);
      this.#backoff.reset();
    }
    this.report({ type: 'event', event });
  }

  async #beforeConnect(canResume: boolean): Promise<void> {
    clearTimeout(this.#deadline);
    if (!this.#isFirstSocket) {
      await sleep(this.#backoff.next());
      if (!canResume) {
        await this.#untilLoginIsAllowed();
      }
    }
    this.#isFirstSocket = false;
    this.#setDeadline();
  }

  async #untilLoginIsAllowed(): Promise<void> {
    const { session_start_limit: limit } = await this.#gatewayInfo();
    const pause = loginPause(limit, performance.now() - this.#identifiedAt);
    if (pause > NOTICEABLE_MS) {
      const reason =
        `The bot has ${limit.remaining} of its ${limit.total} daily logins left, and Discord ` +
        `resets the token of one that runs out. The next is in ${Math.ceil(pause / 60_000)} min.`;
      this.report({ type: 'offline', reason });
    }
    await sleep(pause);
  }

  async #gatewayInfo(): Promise<APIGatewayBotInfo> {
    for (;;) {
      this.#setDeadline();
      try {
        return (await this.rest.get(Routes.gatewayBot())) as APIGatewayBotInfo;
      } catch (error) {
        this.report(
          isUnauthorized(error)
            ? { type: 'failed', connection: BAD_TOKEN }
            : { type: 'offline', reason: unreachable(messageOf(error)) },
        );
      } finally {
        clearTimeout(this.#deadline);
      }
      await sleep(this.#backoff.next());
    }
  }

  /**
   * The library can wait for ever: on a handshake or a resume that gets no answer, and on a first
   * request whose socket closes while undici still compiles its parser.
   */
  #setDeadline(): void {
    clearTimeout(this.#deadline);
    const cause = `no answer to a login in ${LOGIN_LIMIT_MS / 1000} s`;
    this.#deadline = setTimeout(() => this.report({ type: 'broken', cause }), LOGIN_LIMIT_MS);
  }
}
