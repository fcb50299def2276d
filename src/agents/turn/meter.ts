import { isDeepStrictEqual } from 'node:util';
import type { Usage } from '../../ledger/verbs';
import type { Update } from '../acp/updates';
import type { TurnListener } from '../contract';

/** Reports each change in a session's usage once. One between turns waits for the next. */
export class Meter {
  #latest: Usage | undefined;
  #reported: Usage | undefined;
  #listener: TurnListener | undefined;

  async during<Value>(listener: TurnListener, run: () => Promise<Value>): Promise<Value> {
    this.#listener = listener;
    try {
      this.#report();
      return await run();
    } finally {
      this.#listener = undefined;
    }
  }

  onUpdate(update: Update): void {
    if (update.sessionUpdate !== 'usage_update') {
      return;
    }
    const { used, size } = update;
    // The cost is a running total, which Claude names only at the end of a turn.
    const cost = update.cost ?? this.#latest?.cost;
    this.#latest = { used, size, ...(cost && { cost }) };
    this.#report();
  }

  #report(): void {
    if (this.#listener && this.#latest && !isDeepStrictEqual(this.#latest, this.#reported)) {
      this.#reported = this.#latest;
      this.#listener.onEvent({ type: 'usage', usage: this.#latest });
    }
  }
}
