import { closeSync } from 'node:fs';

/**
 * Signals, for the rest of the process's life. None may end it by itself: the room has to close
 * first, or the agent's processes would be left running.
 */
export class Interruptions {
  readonly #stop = new AbortController();
  readonly #quit = new AbortController();
  readonly #any = AbortSignal.any([this.#stop.signal, this.#quit.signal]);

  constructor() {
    process.on('SIGINT', () =>
      this.stop.aborted ? this.#quit.abort('SIGINT') : this.#stop.abort(),
    );
    for (const signal of ['SIGTERM', 'SIGHUP']) {
      process.on(signal, () => this.#quit.abort(signal));
    }
    // On exit Node restores each terminal that is still open, and aborts if one has hung up.
    process.once('SIGHUP', () => process.once('exit', () => [0, 1, 2].forEach(closeSync)));
  }

  /** The first Ctrl-C: the turn should stop. */
  get stop(): AbortSignal {
    return this.#stop.signal;
  }

  /** A second Ctrl-C or another signal, whose name is the reason: do not wait for the agent. */
  get quit(): AbortSignal {
    return this.#quit.signal;
  }

  get any(): AbortSignal {
    return this.#any;
  }
}
