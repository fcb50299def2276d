import type { Position } from '../../ledger/folds/order';
import type { Hit } from '../../room/commands';
import type { Piece } from '../list/pieces';

/** One occurrence of the sought text. */
export interface Match {
  id: string;
  position: Position;
  /** How many come before it in its row. */
  ordinal: number;
  /** As in a `Hit`. One such match stands for all that the row cannot show. */
  inWholeOutput?: number;
}

/** One letter can occur millions of times. */
export const MOST_MATCHES = 10_000;

/** Newest first, like the hits. */
export function matchesOf(hits: Hit[]): Match[] {
  const matches: Match[] = [];
  for (const { id, position, count, inWholeOutput } of hits) {
    if (inWholeOutput !== undefined && matches.length < MOST_MATCHES) {
      matches.push({ id, position, ordinal: count, inWholeOutput });
    }
    for (let ordinal = count - 1; ordinal >= 0 && matches.length < MOST_MATCHES; ordinal--) {
      matches.push({ id, position, ordinal });
    }
  }
  return matches;
}

/** Which piece of a reply holds a match, and how many come before it there. */
export function placeAmong(
  pieces: Piece[],
  pattern: RegExp,
  ordinal: number,
): { part: number; ordinal: number } {
  let left = ordinal;
  for (const [part, { text }] of pieces.entries()) {
    const count = text.normalize().match(pattern)?.length ?? 0;
    if (left < count) {
      return { part, ordinal: left };
    }
    left -= count;
  }
  return { part: pieces.length - 1, ordinal: 0 };
}
