import { Emitter, type Disposable } from '../common/emitter';

/** The whole text so far of each row that is streaming, ahead of what the ledger holds of it. */
export class LiveText {
  readonly #texts = new Map<string, string>();
  readonly #grew = new Emitter<string>();

  get rows(): string[] {
    return [...this.#texts.keys()];
  }

  get(row: string): string | undefined {
    return this.#texts.get(row);
  }

  set(row: string, text: string): void {
    this.#texts.set(row, text);
    this.#grew.emit(row);
  }

  delete(row: string): void {
    this.#texts.delete(row);
  }

  onDidGrow(listener: (row: string) => void): Disposable {
    return this.#grew.on(listener);
  }
}
