import { homeOf } from './folds/actor';
import { TOOL_CLOSERS } from './folds/tool';
import type { Interaction } from './record';

/**
 * All the records of each call that this home began while they were being watched, until it ends.
 * Agents make calls in bursts of hundreds, and reading each back would double the store's work.
 */
export class OpenCalls {
  readonly #records = new Map<string, Interaction[]>();

  constructor(private readonly home: string) {}

  add(records: Interaction[]): void {
    for (const record of records) {
      const { verb, actor, target } = record;
      if (verb === 'tool.requested' && homeOf(actor) === this.home) {
        this.#records.set(target.artifact, []);
      }
      this.#records.get(target.artifact)?.push(record);
    }
  }

  /** They are read from the store from here on. */
  forget(artifacts: string[]): void {
    artifacts.forEach((artifact) => this.#records.delete(artifact));
  }

  /** The records of those artifacts that it knows. After this it forgets the calls that ended. */
  take(artifacts: ReadonlySet<string>): Map<string, Interaction[]> {
    const taken = new Map<string, Interaction[]>();
    for (const [artifact, records] of this.#records) {
      if (artifacts.has(artifact)) {
        taken.set(artifact, [...records]);
      }
      if (records.some(({ verb }) => TOOL_CLOSERS.includes(verb))) {
        this.#records.delete(artifact);
      }
    }
    return taken;
  }
}
