import { sha256 } from '../hash';
import type { Hash } from '../record';
import type { Content } from './content';
import type { FileHistory, Ruling } from './history';
import { byId, regionOf, withHeirs, type Hunk, type Region } from './parts';
import { Selection } from './selection';
import { contentIn, linesIn, type Version } from './version';

/** Drafts of the same lines, between which no rank decides. */
export interface Conflict {
  /** Changes whenever its drafts do. */
  id: string;
  region: Region;
  /** Where it begins in the merged text, from 1. */
  line: number;
  /** By hash. */
  drafts: Draft[];
}

export interface Draft {
  /** The lowest among its edits. */
  hash: Hash;
  hunks: Hunk[];
  /** Whether the file holds it meanwhile. */
  isShown: boolean;
  /** The region, if the owner takes this draft. */
  content: Content;
}

/** More clashes than this are two rewrites of the file, and one choice settles them all. */
const MOST_CONFLICTS = 20;

/** In the order of the file. */
export function conflictsOf(history: FileHistory): Conflict[] {
  const clusters = clustersOf(history.current);
  return (clusters.length > MOST_CONFLICTS ? [clusters.flat()] : clusters).map((hunks) =>
    conflictOf(history, [...new Set(hunks)].sort(byId)),
  );
}

/** Keeps the hunks of one draft, or none, and drops all others of the conflict. */
export function rulingFor(all: Hunk[], kept: Hunk[]): Ruling & { verb: 'merge.resolve' } {
  const keeps = new Set(kept.map(({ id }) => id));
  const drops = all.map(({ id }) => id).filter((id) => !keeps.has(id));
  return { verb: 'merge.resolve', patch: { parents: [], keeps: [...keeps], drops } };
}

export function letterOf(index: number): string {
  return index < 26 ? String.fromCharCode(65 + index) : String(index + 1);
}

function conflictOf(history: FileHistory, hunks: Hunk[]): Conflict {
  const { current } = history;
  const sides = sidesOf(hunks, current).map((side) => {
    const isShown = side.every((hunk) => !current.losses.has(hunk));
    return { side, isShown, version: isShown ? current : history.after(rulingFor(hunks, side)) };
  });
  // A draft may bring more with it: what it is built on, or what had lost to the one it displaces.
  const region = regionOf([
    ...hunks,
    ...sides.flatMap(({ version }) => differing(current, version)),
  ]);
  const drafts = sides.map(({ side, isShown, version }) => ({
    hash: side[0]?.edit.hash ?? '',
    hunks: side,
    isShown,
    content: contentIn(version, region),
  }));
  // The region may span lines that are not in dispute, and the owner's own text replaces those too.
  const identity = [hunks.map(({ id }) => id), drafts.map(({ content }) => content.lines)];
  return {
    id: sha256(JSON.stringify(identity)).slice(0, 16),
    region,
    line: linesIn(current, region).from + 1,
    drafts,
  };
}

/** Each winner with the hunks that it holds back. Those with no line between them are one. */
function clustersOf(version: Version): Hunk[][] {
  const stands = (hunk: Hunk): boolean => !version.losses.has(hunk);
  const clashes = [...heldBack(version)]
    .map(([winner, held]) => [...held, ...withHeirs([winner], stands)])
    .map((hunks) => ({ hunks, ...linesIn(version, regionOf(hunks)) }))
    .sort((a, b) => a.from - b.from);

  const clusters: { hunks: Set<Hunk>; to: number }[] = [];
  for (const { hunks, from, to } of clashes) {
    const last = clusters.at(-1);
    if (last && from <= last.to) {
      hunks.forEach((hunk) => last.hunks.add(hunk));
      last.to = Math.max(last.to, to);
    } else {
      clusters.push({ hunks: new Set(hunks), to });
    }
  }
  return clusters.map(({ hunks }) => [...hunks]);
}

function heldBack({ losses }: Version): Map<Hunk, Hunk[]> {
  const byWinner = new Map<Hunk, Hunk[]>();
  for (const [hunk, { kind, to }] of losses) {
    for (const winner of kind === 'conflict' ? to : []) {
      const held = byWinner.get(winner) ?? [];
      held.push(hunk);
      byWinner.set(winner, held);
    }
  }
  return byWinner;
}

/**
 * What the file shows is one side, and what it does not is a side for each author. An author whose
 * hunks cannot stand together has several.
 */
function sidesOf(hunks: Hunk[], { losses }: Version): Hunk[][] {
  const sides: { key: string; selection: Selection; hunks: Hunk[] }[] = [];
  for (const hunk of hunks) {
    const { actor, patch } = hunk.edit;
    const key = losses.has(hunk) ? `${actor} ${patch.scope ?? ''}` : 'shown';
    const side = sides.find((each) => each.key === key && each.selection.offer(hunk));
    if (side) {
      side.hunks.push(hunk);
    } else {
      const selection = new Selection();
      selection.offer(hunk);
      sides.push({ key, selection, hunks: [hunk] });
    }
  }
  return sides.map((side) => side.hunks);
}

/** The hunks that stand in only one of the two. */
function differing({ losses: one }: Version, { losses: other }: Version): Hunk[] {
  return [...one.keys(), ...other.keys()].filter((hunk) => one.has(hunk) !== other.has(hunk));
}
