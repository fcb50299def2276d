import { useState } from 'react';

const kept = new Map<string, unknown>();

/** Like `useState`, but what the user entered outlives a row that is scrolled out of the page. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(kept.has(key) ? (kept.get(key) as Value) : initial);
  function keep(next: Value): void {
    kept.set(key, next);
    setValue(next);
  }
  return [value, keep];
}
