/** The same shape as VS Code's, so that either side can own the other's. */
export interface Disposable {
  dispose(): void;
}

export class Emitter<Event> {
  readonly #listeners = new Set<(event: Event) => void>();

  on(listener: (event: Event) => void): Disposable {
    this.#listeners.add(listener);
    return { dispose: () => this.#listeners.delete(listener) };
  }

  emit(event: Event): void {
    for (const listener of [...this.#listeners]) {
      listener(event);
    }
  }
}
