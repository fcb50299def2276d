import { setTimeout as sleep } from 'node:timers/promises';
import { GatewayDispatchEvents, type GatewayDispatchPayload } from 'discord-api-types/v10';
import { Backoff } from '../../common/backoff';
import { deferred } from '../../common/deferred';
import type { Log } from '../../common/log';
import type { Connection } from '../../room/discord/views';
import type { RestRequest } from './contract';
import { unreachable } from './failures';
import { lockBot } from './lock';
import type { Failed, Report, WorkerOptions } from './protocol';
import { BotThread } from './thread';

/** A new worker means a new login, so one that ends sooner than this earns a longer pause. */
const STEADY_MS = 60_000;

export interface LineOptions extends WorkerOptions {
  dist: string;
  folder: string;
  log: Log;
  signal: AbortSignal;
  onEvent: (event: GatewayDispatchPayload) => void;
  onDown: (connection: Connection) => void;
}

type Ending = Extract<Report, { type: 'broken' | 'failed' }>;

/** Holds a bot's lock, and keeps a worker running under it. */
export class Line {
  #thread: BotThread | undefined;
  #loggedInAt: number | undefined;

  constructor(private readonly options: LineOptions) {}

  request(request: RestRequest): Promise<unknown> | undefined {
    return this.#thread?.request(request);
  }

  /** Resolves when Discord has refused the bot for good, and rejects when the signal aborts. */
  async run(): Promise<Failed> {
    const { signal, onDown } = this.options;
    const onHeld = (reason: string): void => onDown({ state: 'elsewhere', reason });
    const lease = await lockBot({ ...this.options, onHeld });
    const backoff = new Backoff();
    try {
      onDown({ state: 'connecting' });
      for (;;) {
        signal.throwIfAborted();
        const ending = await this.#runThread();
        if (ending.type === 'failed') {
          return ending.connection;
        }
        if (performance.now() - (this.#loggedInAt ?? Infinity) > STEADY_MS) {
          backoff.reset();
        }
        await sleep(backoff.next(), undefined, { signal });
      }
    } finally {
      lease.release();
    }
  }

  async #runThread(): Promise<Ending> {
    const { dist, token, apiUrl, signal } = this.options;
    const ending = deferred<Ending>();
    const abort = (): void => ending.reject(signal.reason);
    const thread = new BotThread(dist, { token, apiUrl }, (report) => {
      this.#receive(report, ending.resolve);
    });
    this.#thread = thread;
    this.#loggedInAt = undefined;
    signal.addEventListener('abort', abort);
    try {
      return await ending.promise;
    } finally {
      signal.removeEventListener('abort', abort);
      this.#thread = undefined;
      await thread.stop();
    }
  }

  #receive(report: Report, end: (ending: Ending) => void): void {
    const { log, onEvent, onDown } = this.options;
    switch (report.type) {
      case 'event':
        if (report.event.t === GatewayDispatchEvents.Ready) {
          this.#loggedInAt ??= performance.now();
        }
        onEvent(report.event);
        break;
      case 'offline':
        onDown({ state: 'offline', reason: report.reason });
        break;
      case 'warning':
        log.warn(`discord.js: ${report.message}`);
        break;
      case 'broken':
        onDown({ state: 'offline', reason: unreachable(report.cause) });
        end(report);
        break;
      case 'failed':
        onDown(report.connection);
        end(report);
        break;
    }
  }
}
