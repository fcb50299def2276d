import { useSyncExternalStore } from 'react';
import { Emitter } from '../../common/emitter';

const FRAME_MS = 17;
const LONGEST_REST_MS = 17;

/** A value that lives outside React, since messages from the host change it. */
export class Store<Value> {
  readonly #changes = new Emitter<void>();
  #isResting = false;

  constructor(private value: Value) {}

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
    this.#changes.emit();
  }

  /**
   * Tells listeners of a first change at once, and of those that follow after its frame. A slow
   * frame earns a rest: messages can reach the page one task at a time, and would queue up without
   * end behind a render for each.
   */
  setByFrame(value: Value): void {
    this.value = value;
    if (this.#isResting) {
      return;
    }
    this.#isResting = true;
    const start = performance.now();
    const wake = (): void => {
      this.#isResting = false;
      if (this.value !== value) {
        this.setByFrame(this.value);
      }
    };
    requestAnimationFrame(() => {
      const overrun = Math.max(0, performance.now() - start - FRAME_MS);
      setTimeout(wake, Math.min(overrun, LONGEST_REST_MS));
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
