import { compare } from '../../ledger/folds/order';
import { type Entry, type Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { reasonsFor } from '../../ledger/why';
import { isRoutine } from '../story/bookkeeping';
import type { Cause } from './views';

/** These bound what one record can cost. "Why?" has all its causes. */
const MOST_CAUSES = 12;
const LONGEST_BRIDGE = 6;

/** An edge on its way from a record back to a cause. */
interface Thread {
  from: Hash;
  to: Hash;
  isBackground: boolean;
}

/**
 * The causes of each entry, oldest first. With `bridges`, an edge passes through bookkeeping to
 * what lies behind it, so that a reply hangs from its message and not from a record that is hidden.
 */
export async function readEdges(
  store: Store,
  entries: Entry[],
  { bridges }: { bridges: boolean },
): Promise<Map<Hash, Cause[]>> {
  const known = new Map(entries.map((entry) => [entry.hash, entry]));
  const edges = new Map(entries.map(({ hash }): [Hash, Cause[]] => [hash, []]));
  let threads = entries.flatMap((entry) => threadsOf(entry, entry.hash, false));
  for (let length = 1; threads.length > 0; length++) {
    const unread = new Set(threads.map(({ to }) => to).filter((hash) => !known.has(hash)));
    (await store.get([...unread])).forEach((entry) => known.set(entry.hash, entry));
    const next = new Map<string, Thread>();
    for (const { from, to, isBackground } of threads) {
      const cause = known.get(to);
      if (cause && bridges && length < LONGEST_BRIDGE && isRoutine(cause)) {
        threadsOf(cause, from, isBackground).forEach((each) => next.set(keyOf(each), each));
      } else if (cause) {
        edges.get(from)?.push({ hash: to, time: cause.time, actor: cause.actor, isBackground });
      }
    }
    threads = [...next.values()];
  }
  return new Map([...edges].map(([hash, causes]) => [hash, distinct(causes)]));
}

function threadsOf(entry: Entry, from: Hash, isBackground: boolean): Thread[] {
  const reasons = reasonsFor(entry);
  return [...new Set([...reasons, ...entry.caused_by])]
    .slice(0, MOST_CAUSES)
    .map((to) => ({ from, to, isBackground: isBackground || !reasons.includes(to) }));
}

function keyOf({ from, to, isBackground }: Thread): string {
  return `${from} ${to} ${isBackground}`;
}

/** A cause that is both a reason and background is a reason. */
function distinct(causes: Cause[]): Cause[] {
  const reasonsLast = causes.toSorted((a, b) => Number(b.isBackground) - Number(a.isBackground));
  const byHash = new Map(reasonsLast.map((cause) => [cause.hash, cause]));
  return [...byHash.values()].sort(compare).slice(-MOST_CAUSES);
}
