import { Backoff } from '../common/backoff';
import { deferred } from '../common/deferred';
import { isFinal } from './delivery/refusals';
import type { Bot } from './gateway/contract';

interface Persistence {
  backoff?: Backoff;
  /** Told of each failure that another attempt follows, and of how many came before it. */
  onFailure: (error: unknown, earlier: number) => void;
}

/** Ways of waiting for Discord. All of them reject, with its reason, once `closing` aborts. */
export class Waits {
  readonly #open = new Set<(reason: unknown) => void>();

  constructor(private readonly closing: AbortSignal) {
    closing.addEventListener('abort', () => this.#open.forEach((end) => end(closing.reason)));
  }

  /** Runs `attempt` while the bot is connected, and again until it succeeds or Discord refuses it. */
  async persist<Result>(
    bot: Bot,
    attempt: () => Promise<Result>,
    { backoff = new Backoff(), onFailure }: Persistence,
  ): Promise<Result> {
    for (let failures = 0; ; failures++) {
      await this.whileOpen(() => bot.connected());
      try {
        return await attempt();
      } catch (error) {
        this.closing.throwIfAborted();
        if (isFinal(error)) {
          throw error;
        }
        onFailure(error, failures);
      }
      const reconnected = deferred<undefined>();
      const listener = bot.onDidConnect(() => reconnected.resolve(undefined));
      await this.atMost(backoff.next(), reconnected.promise).finally(() => listener.dispose());
    }
  }

  /** Waits for the work, which goes on by itself if it takes too long. */
  async atMost(ms: number, work: Promise<unknown>): Promise<void> {
    const elapsed = deferred<undefined>();
    const timer = setTimeout(() => elapsed.resolve(undefined), ms);
    try {
      await this.#unlessClosed(Promise.race([elapsed.promise, work]));
    } finally {
      clearTimeout(timer);
    }
  }

  /** Does not even start once it is closed. */
  async whileOpen<Result>(start: () => Promise<Result>): Promise<Result> {
    this.closing.throwIfAborted();
    return this.#unlessClosed(start());
  }

  /** A race with one promise that lasts would keep every result in memory. */
  #unlessClosed<Result>(work: Promise<Result>): Promise<Result> {
    const { promise, resolve, reject } = deferred<Result>();
    work.then(resolve, reject);
    if (this.closing.aborted) {
      reject(this.closing.reason);
    }
    this.#open.add(reject);
    return promise.finally(() => this.#open.delete(reject));
  }
}
