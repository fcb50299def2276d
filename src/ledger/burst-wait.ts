import type { Patch, Verb } from './verbs';

const PAUSE_MS = 150;
/** Leaves time for the write itself within the one second that a crash may cost. */
const LONGEST_WAIT_MS = 600;

const REPORTS = new Set<Verb>([
  'tool.requested',
  'tool.updated',
  'tool.bypassed',
  'tool.executed',
  'turn.planned',
  'turn.metered',
  'turn.replied',
]);

/** Whether a record only reports what an agent has done, so that nothing waits to act on it. */
export function mayWait(statement: { [V in Verb]: { verb: V; patch: Patch<V> } }[Verb]): boolean {
  switch (statement.verb) {
    case 'turn.said':
    case 'turn.thought':
    case 'turn.quoted':
      // A later segment has done its waiting already.
      return statement.patch.offset === 0;
    default:
      return REPORTS.has(statement.verb);
  }
}

/** Holds back the write of a burst: signing and saving it would take the processor from showing it. */
export class BurstWait {
  #isHurried = false;
  #wake: (() => void) | undefined;

  /** Resolves once the count has stopped growing, or it has waited too long, or it is hurried. */
  async passed(count: () => number): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    let seen = 0;
    while (!this.#isHurried && count() > seen && performance.now() < deadline) {
      seen = count();
      await this.#sleep(Math.min(PAUSE_MS, deadline - performance.now()));
    }
  }

  /** Ends the present wait, and allows no other until `reset`. */
  hurry(): void {
    this.#isHurried = true;
    this.#wake?.();
  }

  reset(): void {
    this.#isHurried = false;
  }

  #sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
