import { describeCap } from './pace';
import type { RigParts } from './parts';

const CHECK_MS = 1000;

/** Tells of the entries that the cap on runs holds back, and wakes the rig when one may go. */
export class Delays {
  #known = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: RigParts) {}

  follow(): void {
    const { pace, queue, journal, definition, warn } = this.parts;
    const entries = pace.delaysAmong(queue.entries).map(({ entry }) => entry);
    const { limit } = pace;
    for (const { id, loom, knot, file, kind } of entries.filter(({ id }) => !this.#known.has(id))) {
      const patch = { rig: definition().name, loom, knot, file, kind, limit };
      journal.note(id, { verb: 'strand.delayed', patch }, []);
      warn(describeCap(knot, limit));
    }
    this.#known = new Set(entries.map(({ id }) => id));
    if (entries.length === 0) {
      this.dispose();
    } else {
      // One timer for the due time would miss a raised limit, and the time that a laptop sleeps.
      this.#timer ??= setInterval(() => this.#check(), CHECK_MS);
    }
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #check(): void {
    const { pace, queue, changed } = this.parts;
    if (pace.delaysAmong(queue.entries).length !== this.#known.size) {
      changed();
    }
  }
}
