import { groupBy } from '../../common/group-by';
import { byId, type Hunk } from '../files/parts';
import type { Copy } from './copies';
import { lacking, type Piece } from './lacking';
import { hullOf, meet, type Span } from './spans';

/** Work of one home that has a rival on another. It wins or loses as one. */
export interface Contender {
  copy: Copy;
  /** By id. */
  hunks: Hunk[];
  /** In its home's text. */
  span: Span;
  rivals: Set<Contender>;
}

interface Side {
  copy: Copy;
  piece: Piece;
}

/**
 * Two changes are rivals if each home lacks the other's, and each has its own in that very place.
 * The answer is in the order of first hunks.
 */
export function contendersAmong(copies: Copy[]): Contender[] {
  const pairs = copies.flatMap((copy, index) =>
    copies.slice(0, index).flatMap((other) => rivalsBetween(copy, other)),
  );
  const sides = [...new Set(pairs.flat())];
  const byHunk = groupBy(
    sides.flatMap((side) => side.piece.hunks.map((hunk) => ({ hunk, side }))),
    ({ hunk }) => hunk,
  );
  const sharingWith = ({ piece }: Side): Side[] =>
    piece.hunks.flatMap((hunk) => byHunk.get(hunk) ?? []).map(({ side }) => side);

  const bySide = new Map<Side, Contender>();
  for (const group of groupsOf(sides, sharingWith)) {
    const hunks = [...new Set(group.flatMap(({ piece }) => piece.hunks))].sort(byId);
    const span = hullOf(group.map(({ piece }) => piece.theirs));
    const contender: Contender = { copy: group[0].copy, hunks, span, rivals: new Set() };
    group.forEach((side) => bySide.set(side, contender));
  }
  for (const [one, other] of pairs.map((pair) => pair.map((side) => bySide.get(side)))) {
    if (one && other) {
      one.rivals.add(other);
      other.rivals.add(one);
    }
  }
  return [...new Set(bySide.values())].sort(byFirstHunk);
}

export function byFirstHunk(a: Contender, b: Contender): number {
  return (a.hunks[0]?.id ?? '') < (b.hunks[0]?.id ?? '') ? -1 : 1;
}

/** The items that are joined to each other, directly or not. */
export function groupsOf<Item>(items: Item[], joined: (item: Item) => Item[]): [Item, ...Item[]][] {
  const due = new Set(items);
  const groups: [Item, ...Item[]][] = [];
  for (const first of due) {
    due.delete(first);
    const group: [Item, ...Item[]] = [first];
    for (const item of group) {
      joined(item)
        .filter((other) => due.delete(other))
        .forEach((other) => group.push(other));
    }
    groups.push(group);
  }
  return groups;
}

function rivalsBetween(one: Copy, other: Copy): [Side, Side][] {
  const clashesOf = (copy: Copy, { history }: Copy): Side[] =>
    lacking(copy.history, history)
      .filter(({ isClash }) => isClash)
      .map((piece) => ({ copy, piece }));
  const own = clashesOf(one, other);
  const others = own.length > 0 ? clashesOf(other, one) : [];
  return own.flatMap((side) =>
    others
      .filter(({ piece }) => isSamePlace(side.piece, piece))
      .map((rival): [Side, Side] => [side, rival]),
  );
}

function isSamePlace(a: Piece, b: Piece): boolean {
  return a.isWhole || b.isWhole || (meet(a.theirs, b.ours) && meet(a.ours, b.theirs));
}
