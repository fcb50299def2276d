import type { Hash } from './record';
import type { Store } from './store';

const MOST_CANDIDATES = 5;

/** Whether a text could be a hash or its start, in either case. */
export function isHashPrefix(text: string, fewestDigits = 1): boolean {
  return text.length >= fewestDigits && /^[0-9a-f]{1,64}$/i.test(text);
}

/** The one hash that starts like that. Otherwise it throws `whyNot`, which gets none or a few. */
export async function resolvePrefix(
  store: Store,
  prefix: string,
  whyNot: (candidates: Hash[]) => string,
): Promise<Hash> {
  const candidates = await store.complete(prefix.toLowerCase(), MOST_CANDIDATES);
  const [hash] = candidates;
  if (hash === undefined || candidates.length > 1) {
    throw new Error(whyNot(candidates));
  }
  return hash;
}
