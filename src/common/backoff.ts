const FIRST_MS = 100;

/** Pauses that double, from one that nobody notices. */
export class Backoff {
  #next = FIRST_MS;

  constructor(private readonly longestMs = 30_000) {}

  next(): number {
    const pause = this.#next;
    this.#next = Math.min(pause * 2, this.longestMs);
    return pause;
  }

  reset(): void {
    this.#next = FIRST_MS;
  }
}
