import { FRONTIER_VERBS, frontierOf, type Frontier } from './folds/frontier';
import { readAll } from './reader';
import type { Store } from './store';

export async function readFrontier(store: Store, scope: string): Promise<Frontier> {
  return frontierOf(await readAll(store, { channel: scope, verbs: FRONTIER_VERBS }));
}
