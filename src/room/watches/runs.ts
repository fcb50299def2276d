import type { Watch } from '../../ledger/folds/watch';
import { WatchRun, type RunParts } from './watch-run';

/** The processes behind a room's watches. */
export class Runs {
  /** One that is done stays until its end is folded, or it would be started again. */
  readonly #runs = new Map<string, WatchRun>();
  #cancelled: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: RunParts) {}

  /** Runs these watches and no others. */
  keep(watches: Watch[]): void {
    for (const [id, run] of this.#runs) {
      if (!watches.some((watch) => watch.id === id)) {
        run.cancel();
        this.#runs.delete(id);
        this.#cancelled = Promise.all([this.#cancelled, run.done]).then(() => undefined);
      }
    }
    for (const watch of watches.filter(({ id }) => !this.#runs.has(id))) {
      // The one that it replaces may still hold a port or a lock.
      this.#runs.set(watch.id, new WatchRun(this.parts, watch, this.#cancelled));
    }
  }

  /** Resolves when nothing is left of those that were not kept. */
  async settled(): Promise<void> {
    await this.#cancelled;
  }

  async close(): Promise<void> {
    const runs = [...this.#runs.values()];
    runs.forEach((run) => run.suspend());
    await Promise.all([this.#cancelled, ...runs.map(({ done }) => done)]);
  }
}
