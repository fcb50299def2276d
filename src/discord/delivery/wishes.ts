import { deferred, type Deferred } from '../../common/deferred';

/** What is wanted for one key, which may change while the work on it waits or tries again. */
export interface Wish<Value> {
  readonly latest: Value;
  /** The latest, which the work then answers for. One that comes after it gets a run of its own. */
  take(): Value;
  /** Resolves when `latest` next changes. */
  changed(): Promise<void>;
}

class Pending<Value, Result> implements Wish<Value> {
  /** The callers that the current run answers, and those whose value it has not taken. */
  taken: Deferred<Result>[] = [];
  untaken: Deferred<Result> | undefined;
  #change = deferred<undefined>();

  constructor(public latest: Value) {}

  replace(value: Value): Promise<Result> {
    this.latest = value;
    this.#change.resolve(undefined);
    this.#change = deferred();
    this.untaken ??= deferred();
    return this.untaken.promise;
  }

  take(): Value {
    if (this.untaken) {
      this.taken.push(this.untaken);
      this.untaken = undefined;
    }
    return this.latest;
  }

  changed(): Promise<void> {
    return this.#change.promise;
  }
}

/** Works on each key one run at a time. A newer value replaces one that waits. */
export class Wishes<Value, Result> {
  readonly #pending = new Map<string, Pending<Value, Result>>();
  readonly #runs = new Set<Promise<void>>();

  constructor(private readonly work: (wish: Wish<Value>) => Promise<Result>) {}

  get size(): number {
    return this.#pending.size;
  }

  /** If nothing is under way for the key, the work begins before this returns. */
  want(key: string, value: Value): Promise<Result> {
    const running = this.#pending.get(key);
    if (running) {
      return running.replace(value);
    }
    const pending = new Pending<Value, Result>(value);
    const result = pending.replace(value);
    this.#pending.set(key, pending);
    const run = this.#fulfil(key, pending).finally(() => this.#runs.delete(run));
    this.#runs.add(run);
    return result;
  }

  async drained(): Promise<void> {
    await Promise.all(this.#runs);
  }

  async #fulfil(key: string, pending: Pending<Value, Result>): Promise<void> {
    while (pending.untaken) {
      pending.take();
      await this.work(pending).then(
        (result) => pending.taken.splice(0).forEach(({ resolve }) => resolve(result)),
        (error: unknown) => pending.taken.splice(0).forEach(({ reject }) => reject(error)),
      );
    }
    this.#pending.delete(key);
  }
}
