import { AgentError } from '../../agents/obstacle';
import { newId } from '../ids';
import type { Outcome } from './commands';

interface Errand {
  cancel: AbortController;
  ended: Promise<unknown>;
}

/** Work that runs an agent outside any conversation. A surface can cancel it by its name. */
export class Errands {
  readonly #running = new Map<string, Errand>();

  constructor(private readonly closing: AbortSignal) {}

  async run<Value>(
    name: string = newId(),
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Outcome<Value>> {
    if (this.#running.has(name)) {
      throw new Error(`The errand "${name}" is already under way.`);
    }
    const cancel = new AbortController();
    const value = work(AbortSignal.any([cancel.signal, this.closing]));
    this.#running.set(name, { cancel, ended: value.catch(() => undefined) });
    try {
      return { outcome: 'done', value: await value };
    } catch (error) {
      if (cancel.signal.aborted) {
        return { outcome: 'cancelled' };
      }
      if (error instanceof AgentError) {
        return { outcome: 'blocked', obstacle: error.obstacle };
      }
      throw error;
    } finally {
      this.#running.delete(name);
    }
  }

  /** Resolves once its process is gone. One that has ended already needs nothing. */
  async cancel(name: string): Promise<void> {
    const errand = this.#running.get(name);
    errand?.cancel.abort(new Error('It was cancelled.'));
    await errand?.ended;
  }

  /** The room's closing has told them to end. This waits for their processes. */
  async close(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }
}
