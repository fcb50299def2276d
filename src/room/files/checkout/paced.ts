import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** The items, with a turn of the event loop whenever the work on them has held it for a while. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let since = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - since > SLICE_MS) {
      await setImmediate();
      since = performance.now();
    }
  }
}
