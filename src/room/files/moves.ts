import type { Content } from '../../ledger/files/content';
import { sha256 } from '../../ledger/hash';

/** A file that has appeared, or one that has gone. */
export interface Candidate {
  path: string;
  content: Content;
}

export interface Move {
  from: string;
  to: string;
}

/** Comparing each with each costs too much for more. Exact copies are always found. */
const MOST_COMPARISONS = 400;

/** Pairs the files that went with those that came, as git does: by at least half of their lines. */
export function findMoves(gone: Candidate[], come: Candidate[]): Move[] {
  const unpaired = new Set(gone);
  const byDigest = new Map<string, Candidate[]>();
  for (const candidate of come.length > 0 ? gone : []) {
    const digest = digestOf(candidate.content);
    byDigest.set(digest, [...(byDigest.get(digest) ?? []), candidate]);
  }
  const mayCompare = gone.length * come.length <= MOST_COMPARISONS;

  function pair(targets: Candidate[], find: (content: Content) => Candidate | undefined): Move[] {
    return targets.flatMap((target) => {
      const source = unpaired.size > 0 ? find(target.content) : undefined;
      return source && unpaired.delete(source) ? { from: source.path, to: target.path } : [];
    });
  }

  const exact = pair(come, (content) => byDigest.get(digestOf(content))?.shift());
  const others = mayCompare ? come.filter(({ path }) => !exact.some(({ to }) => to === path)) : [];
  const similar = pair(others, (content) =>
    [...unpaired].find((source) => isAlike(source.content, content)),
  );
  return [...exact, ...similar];
}

function digestOf(content: Content): string {
  return sha256(JSON.stringify(content));
}

function isAlike(one: Content, other: Content): boolean {
  const known = new Set(one.lines);
  const shared = other.lines.filter((line) => known.has(line) && line.trim() !== '').length;
  return shared > 0 && shared * 2 >= Math.max(one.lines.length, other.lines.length);
}
