const QUIET_MS = 100;
/** A steady trickle of other files keeps none waiting for longer. */
const LONGEST_WAIT_MS = 2000;

/** Hands out changed files once they are quiet, and together if they changed together. */
export class Debouncer {
  /** When each was first and last heard of. */
  readonly #heard = new Map<string, { first: number; last: number }>();
  /** Until when each has been asked to wait. */
  readonly #deferrals = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onDue: (files: string[]) => void) {}

  get isEmpty(): boolean {
    return this.#heard.size === 0;
  }

  add(file: string): void {
    const last = performance.now();
    this.#heard.set(file, { first: this.#heard.get(file)?.first ?? last, last });
    this.#timer ??= setTimeout(() => this.#check(), QUIET_MS);
  }

  defer(file: string, ms: number): void {
    this.#deferrals.set(file, performance.now() + ms);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#heard.clear();
  }

  #check(): void {
    const now = performance.now();
    for (const [file, until] of this.#deferrals) {
      if (until <= now) {
        this.#deferrals.delete(file);
      }
    }
    const free = [...this.#heard].filter(([file]) => !this.#deferrals.has(file));
    const quietMs = free.reduce((least, [, { last }]) => Math.min(least, now - last), Infinity);
    const isOverdue = free.some(([, { first }]) => now - first >= LONGEST_WAIT_MS);
    const due = free
      .filter(([, { last }]) => (isOverdue ? now - last : quietMs) >= QUIET_MS)
      .map(([file]) => file);
    due.forEach((file) => this.#heard.delete(file));
    const delay = quietMs < QUIET_MS ? QUIET_MS - quietMs : QUIET_MS;
    this.#timer = this.isEmpty ? undefined : setTimeout(() => this.#check(), delay);
    if (due.length > 0) {
      this.onDue(due);
    }
  }
}
