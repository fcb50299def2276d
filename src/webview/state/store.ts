import { useSyncExternalStore } from 'react';
import { Emitter } from '../../common/emitter';

/** A value that lives outside React, since messages from the host change it. */
export class Store<Value> {
  readonly #changes = new Emitter<void>();

  constructor(private value: Value) {}

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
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
