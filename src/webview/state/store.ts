import { useSyncExternalStore } from 'react';
import { Emitter } from '../../common/emitter';

/** A value that lives outside React, since messages from the host change it. */
export class Store<Value> {
  readonly #changes = new Emitter<void>();
  #awaitsFrame = false;

  constructor(private value: Value) {}

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
    this.#changes.emit();
  }

  /**
   * Tells listeners of a first change at once, and of those that follow it at the next frame, so
   * that a slow render never builds up a backlog.
   */
  setByFrame(value: Value): void {
    this.value = value;
    if (this.#awaitsFrame) {
      return;
    }
    this.#awaitsFrame = true;
    requestAnimationFrame(() => {
      this.#awaitsFrame = false;
      if (this.value !== value) {
        this.#changes.emit();
      }
    });
    this.#changes.emit();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    const subscription = this.#changes.on(listener);
    return () => subscription.dispose();
  };
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, () => store.get());
}
