import { FRONTIER_VERBS, frontierOf, type Frontier } from './folds/frontier';
import { positionOf, type Position } from './folds/order';
import { readAll } from './reader';
import type { Store } from './store';

export async function readFrontier(store: Store, scope: string): Promise<Frontier> {
  return frontierOf(await readAll(store, { channel: scope, verbs: FRONTIER_VERBS }));
}

/** The last record of a conversation, live or not. */
export async function tipOf(store: Store, scope: string): Promise<Position> {
  const [last] = await store.query({ channel: scope, newestFirst: true, limit: 1 });
  if (!last) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  return positionOf(last);
}
