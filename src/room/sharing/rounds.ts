import { Serial } from '../../common/serial';

/** Runs a job one round at a time. All who ask during a round share the next. */
export class Rounds {
  readonly #serial = new Serial();
  #next: Promise<void> | undefined;

  constructor(private readonly job: () => Promise<void>) {}

  /** Resolves at the end of a round that begins after this call. */
  request(): Promise<void> {
    this.#next ??= this.#serial.run(() => {
      this.#next = undefined;
      return this.job();
    });
    return this.#next;
  }

  drained(): Promise<void> {
    return this.#serial.drained();
  }
}
