import { Emitter, type Disposable } from '../../common/emitter';
import type { SoughtRecord } from '../../webview/protocol/timeline';

/** Keeps the record that the timeline is to show until its page can take it. */
export class Errand {
  readonly #given = new Emitter<void>();
  #sought: SoughtRecord | undefined;

  give(sought: SoughtRecord): void {
    this.#sought = sought;
    this.#given.emit();
  }

  take(): SoughtRecord | undefined {
    const sought = this.#sought;
    this.#sought = undefined;
    return sought;
  }

  onDidGive(listener: () => void): Disposable {
    return this.#given.on(listener);
  }
}
