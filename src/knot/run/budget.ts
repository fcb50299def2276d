/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The time that a run has left. It does not run down while the run waits for the owner. */
export class Budget {
  readonly #spent = new AbortController();
  #leftMs: number;
  #since: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(readonly seconds: number) {
    this.#leftMs = seconds * 1000;
  }

  get signal(): AbortSignal {
    return this.#spent.signal;
  }

  get leftMs(): number {
    return this.#leftMs - (this.#since === undefined ? 0 : performance.now() - this.#since);
  }

  setRunning(isRunning: boolean): void {
    clearTimeout(this.#timer);
    this.#leftMs = this.leftMs;
    this.#since = isRunning ? performance.now() : undefined;
    if (isRunning) {
      this.#timer = setTimeout(() => this.#spent.abort(), Math.min(this.#leftMs, LONGEST_TIMER_MS));
    }
  }
}
