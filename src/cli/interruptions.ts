import { closeSync } from 'node:fs';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Signals, from now until they are released. None may end it by itself: the room has to close
 * first, or the agent's processes would be left running.
 */
export class Interruptions {
  readonly #stop = new AbortController();
  readonly #quit = new AbortController();
  readonly #any = AbortSignal.any([this.#stop.signal, this.#quit.signal]);

  constructor() {
    SIGNALS.forEach((signal) => process.on(signal, this.#onSignal));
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

  /** Lets a signal end the process again, once the room is closed. */
  release(): void {
    SIGNALS.forEach((signal) => process.off(signal, this.#onSignal));
  }

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    if (signal === 'SIGINT' && !this.stop.aborted) {
      this.#stop.abort();
    } else {
      this.#quit.abort(signal);
    }
  };
}
