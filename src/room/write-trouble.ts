import { Emitter, type Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import type { WholeRoom } from './whole-room';

/** Ends the turns when the ledger cannot be written: an agent must not go on working unrecorded. */
export class WriteTrouble implements Disposable {
  /** Why the last write failed, until one succeeds. */
  reason: string | undefined;
  readonly #changed = new Emitter<void>();
  readonly #subscriptions: Disposable[];

  constructor(private readonly room: Pick<WholeRoom, 'ledger' | 'conversations' | 'log'>) {
    this.#subscriptions = [
      room.ledger.onDidAppend(() => this.#onWritten()),
      room.ledger.onDidFail((error) => this.#onFailed(messageOf(error))),
    ];
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
  }

  #onWritten(): void {
    if (this.reason) {
      this.reason = undefined;
      this.#changed.emit();
    }
  }

  #onFailed(reason: string): void {
    this.room.conversations.live.forEach(({ turn }) => turn?.fail(reason));
    if (reason !== this.reason) {
      this.reason = reason;
      this.room.log.warn(reason);
      this.#changed.emit();
    }
  }
}
