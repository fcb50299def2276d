import { areTwins } from './overlap';
import { byId, standingOf, withBasis, withHeirs, type Hunk, type Standing } from './parts';
import { Selection } from './selection';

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
  /** Whether the author of one hunk knew of the other. */
  knew: (hunk: Hunk, other: Hunk) => boolean;
}

type RankOf = (hunk: Hunk) => Standing;

/** An outside edit has no rank. Its place here only decides what is shown during its conflict. */
const ORDER: Record<Standing, number> = { owner: 0, outside: 1, human: 2, agent: 3 };

/**
 * Decides which hunks lose. Each is taken by rank and then by hash, and stays if it and all that it
 * is built on can stand beside those before it. So no line is replaced twice, and an owner's edit
 * of a draft settles the conflict that the draft was in.
 */
export function judge(standings: Standings): Map<Hunk, Loss> {
  const { contested, withdrawn, chosen, knew } = standings;
  const rankOf: RankOf = (hunk) => (chosen.has(hunk) ? 'owner' : standingOf(hunk.edit));
  const doubtful = inOrder(withHeirs([...contested, ...withdrawn.keys()]), chosen);
  // What the owner typed, or what is on disk, is not given up for an undo that it did not see.
  const isFirm = (hunk: Hunk): boolean => ORDER[rankOf(hunk)] <= ORDER.outside;
  const unseen = withHeirs(doubtful.filter((hunk) => withdrawn.get(hunk) === 'unseen'));
  const candidates = doubtful.filter((hunk) => !withdrawn.has(hunk));

  const kept = new Selection();
  kept.bar([...unseen]);
  candidates.filter(isFirm).forEach((hunk) => kept.offer(hunk));
  const orphans = withHeirs([...withdrawn.keys()].filter((hunk) => !kept.has(hunk)));
  kept.bar([...orphans]);
  candidates.filter((hunk) => !isFirm(hunk)).forEach((hunk) => kept.offer(hunk));

  const winners = doubtful.filter((hunk) => kept.has(hunk));
  const obstacles = obstaclesAmong(winners);
  const backing = backingOf(winners, rankOf);

  function isOverridden(hunk: Hunk, to: Hunk[]): boolean {
    const rank = rankOf(hunk);
    if (isFirm(hunk)) {
      // No rank is above these, but the owner may have edited the lines since.
      const later = [...withHeirs(to, (heir) => kept.has(heir))];
      return later.some((each) => standingOf(each.edit) === 'owner' && knew(each, hunk));
    }
    return orphans.has(hunk) || to.some((rival) => ORDER[backing.get(rival) ?? rank] < ORDER[rank]);
  }

  function lossOf(hunk: Hunk): Loss {
    const withdrawal = unseen.has(hunk) ? 'unseen' : withdrawn.get(hunk);
    if (withdrawal) {
      return { kind: withdrawal, to: [] };
    }
    const to = obstacles.get(hunk) ?? [];
    if (to.some((rival) => areTwins(hunk, rival))) {
      return { kind: 'twin', to };
    }
    return { kind: isOverridden(hunk, to) ? 'overridden' : 'conflict', to };
  }

  return new Map(doubtful.filter((hunk) => !kept.has(hunk)).map((hunk) => [hunk, lossOf(hunk)]));
}

/** A chosen hunk comes first, or it could lose to one that comes back when its rival is dropped. */
function inOrder(hunks: Set<Hunk>, chosen: Set<Hunk>): Hunk[] {
  return [...hunks]
    .map((hunk) => ({ hunk, order: chosen.has(hunk) ? -1 : ORDER[standingOf(hunk.edit)] }))
    .sort((a, b) => a.order - b.order || byId(a.hunk, b.hunk))
    .map(({ hunk }) => hunk);
}

/** For each loser, the winners that are rivals of it or of something that it is built on. */
function obstaclesAmong(winners: Hunk[]): Map<Hunk, Hunk[]> {
  const obstacles = new Map<Hunk, Hunk[]>();
  for (const winner of winners) {
    for (const loser of withHeirs(winner.rivals)) {
      const known = obstacles.get(loser) ?? [];
      known.push(winner);
      obstacles.set(loser, known);
    }
  }
  return obstacles;
}

/** The highest rank among each winner and those built on it. `winners` are in order of rank. */
function backingOf(winners: Hunk[], rankOf: RankOf): Map<Hunk, Standing> {
  const backing = new Map<Hunk, Standing>();
  const isNew = (hunk: Hunk): boolean => !backing.has(hunk);
  for (const winner of winners) {
    const rank = rankOf(winner);
    if (rank !== 'outside' && isNew(winner)) {
      withBasis([winner], isNew).forEach((hunk) => backing.set(hunk, rank));
    }
  }
  return backing;
}
