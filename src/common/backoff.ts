/** Pauses that double, by default from one that nobody notices. */
export class Backoff {
  #next: number;

  constructor(
    private readonly longestMs = 30_000,
    private readonly firstMs = 100,
  ) {
    this.#next = firstMs;
  }

  next(): number {
    const pause = this.#next;
    this.#next = Math.min(pause * 2, this.longestMs);
    return pause;
  }

  reset(): void {
    this.#next = this.firstMs;
  }
}
