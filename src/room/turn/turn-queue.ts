import type { TurnRequest } from './context';

/** The turns of one conversation that are yet to run. */
export class TurnQueue {
  #requests: TurnRequest[] = [];
  #holds = 0;

  /** While it is held, no turn may start. */
  get isHeld(): boolean {
    return this.#holds > 0;
  }

  get causes(): string[] {
    return this.#requests.map(({ cause }) => cause);
  }

  add(request: TurnRequest, { isFirst = false } = {}): void {
    this.#requests.splice(isFirst ? 0 : Infinity, 0, request);
  }

  /** Takes out the requests that match, and answers with them. */
  remove(matches: (request: TurnRequest) => boolean): TurnRequest[] {
    const removed = this.#requests.filter(matches);
    this.#requests = this.#requests.filter((request) => !removed.includes(request));
    return removed;
  }

  /**
   * An open request holds the owner's messages back. It does not hold what its answer brings about,
   * nor the owner's message from a terminal, where the request could not be answered.
   */
  next({ hasOpenRequest }: { hasOpenRequest: boolean }): TurnRequest | undefined {
    const next = this.#requests.find(
      ({ after, place, guest }) =>
        !hasOpenRequest || after !== undefined || (place === 'terminal' && !guest),
    );
    this.remove((request) => request === next);
    return next;
  }

  async holding<Value>(task: () => Promise<Value>): Promise<Value> {
    this.#holds++;
    try {
      return await task();
    } finally {
      this.#holds--;
    }
  }

  /** Replaces a waiting message with what `record` makes of it, or drops it. */
  async change(
    turn: string,
    record: (request: TurnRequest) => Promise<TurnRequest | undefined>,
  ): Promise<void> {
    const request = this.#requests.find(({ id, after }) => id === turn && !after);
    if (!request) {
      throw new Error('That message is no longer in the queue.');
    }
    const changed = await record(request);
    this.#requests = this.#requests.flatMap((each) => (each.id === turn ? (changed ?? []) : each));
  }
}
