import type { TurnRequest } from './context';

/** The turns of one conversation that are yet to run. */
export class TurnQueue {
  #requests: TurnRequest[] = [];
  #changesUnderWay = 0;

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
   * nor a message from a terminal, where the request could not be answered.
   */
  next({ hasOpenRequest }: { hasOpenRequest: boolean }): TurnRequest | undefined {
    if (this.#changesUnderWay > 0) {
      return undefined;
    }
    const next = this.#requests.find(
      ({ after, place }) => !hasOpenRequest || after !== undefined || place === 'terminal',
    );
    this.remove((request) => request === next);
    return next;
  }

  /**
   * Replaces a waiting message with what `record` makes of it, or drops it. The queue stands still
   * meanwhile, so the agent gets what the ledger says.
   */
  async change(
    turn: string,
    record: (request: TurnRequest) => Promise<TurnRequest | undefined>,
  ): Promise<void> {
    const request = this.#requests.find(({ id, after }) => id === turn && !after);
    if (!request) {
      throw new Error('That message is no longer in the queue.');
    }
    this.#changesUnderWay++;
    try {
      const changed = await record(request);
      this.#requests = this.#requests.flatMap((each) =>
        each.id === turn ? (changed ?? []) : each,
      );
    } finally {
      this.#changesUnderWay--;
    }
  }
}
