import { areTwins } from './hunks';
import { standingOf, withHeirs, type Hunk, type Standing } from './parts';

/** Why a hunk's change is not in the text. `to` has the hunks that stand in its way. */
export interface Loss {
  kind: Withdrawal | 'twin' | 'overridden' | 'conflict';
  to: Hunk[];
}

/** `unseen` is left out of a version. `declined` was not chosen when a conflict was resolved. */
export type Withdrawal = 'unseen' | 'undone' | 'declined';

export interface Standings {
  /** Those that have a rival. */
  contested: Iterable<Hunk>;
  withdrawn: Map<Hunk, Withdrawal>;
  /** The owner took these in a conflict, so they count as the owner's. */
  chosen: Set<Hunk>;
}

/** An outside edit has no rank. Its place here only decides what is shown during its conflict. */
const ORDER: Record<Standing, number> = { owner: 0, outside: 1, human: 2, agent: 3 };

/**
 * Decides which hunks lose. Each is taken by rank and then by hash, and stays if it and all that it
 * is built on can stand beside those before it. So no line is replaced twice, and an owner's edit
 * of a draft settles the conflict that the draft was in.
 */
export function judge({ contested, withdrawn, chosen }: Standings): Map<Hunk, Loss> {
  const rankOf = (hunk: Hunk): Standing => (chosen.has(hunk) ? 'owner' : standingOf(hunk.edit));
  const doubtful = withHeirs([...contested, ...withdrawn.keys()]);
  const unseen = withHeirs(
    [...withdrawn.keys()].filter((each) => withdrawn.get(each) === 'unseen'),
  );
  /** Each with the rank of the hunk for whose sake it stays. */
  const kept = new Map<Hunk, Standing>();
  const losses = new Map<Hunk, Loss>();

  function lossOf(hunk: Hunk, needed: Hunk[]): Loss | undefined {
    const rank = rankOf(hunk);
    const to = [...new Set(needed.flatMap(({ rivals }) => [...rivals]))].filter((rival) =>
      kept.has(rival),
    );
    // What a person typed, or what is on disk, is not given up for an undo that it did not see.
    const isOrphan = ORDER[rank] > ORDER.outside && needed.some((each) => withdrawn.has(each));
    if (to.length === 0 && !isOrphan) {
      return undefined;
    }
    if (to.some((rival) => areTwins(hunk, rival))) {
      return { kind: 'twin', to };
    }
    const isOutranked = to.some((rival) =>
      [rankOf(rival), kept.get(rival)].some((other) => outranks(other, rank)),
    );
    return { kind: isOrphan || isOutranked ? 'overridden' : 'conflict', to };
  }

  const inOrder = [...doubtful].sort(
    (a, b) => ORDER[rankOf(a)] - ORDER[rankOf(b)] || (a.id < b.id ? -1 : 1),
  );
  for (const hunk of inOrder) {
    if (kept.has(hunk)) {
      continue;
    }
    const withdrawal = unseen.has(hunk) ? 'unseen' : withdrawn.get(hunk);
    if (withdrawal) {
      losses.set(hunk, { kind: withdrawal, to: [] });
      continue;
    }
    const needed = withBasis(hunk, (each) => doubtful.has(each) && !kept.has(each));
    const loss = lossOf(hunk, needed);
    if (loss) {
      losses.set(hunk, loss);
      continue;
    }
    for (const each of needed) {
      kept.set(each, rankOf(hunk));
      losses.delete(each);
    }
  }
  return losses;
}

function outranks(one: Standing | undefined, other: Standing): boolean {
  return one !== undefined && one !== 'outside' && other !== 'outside' && ORDER[one] < ORDER[other];
}

function withBasis(hunk: Hunk, counts: (each: Hunk) => boolean): Hunk[] {
  const found = new Set([hunk]);
  for (const { basis } of found) {
    basis.filter(counts).forEach((each) => found.add(each));
  }
  return [...found];
}
