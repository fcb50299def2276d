import { sha256 } from '../hash';
import type { Hash } from '../record';
import type { Content } from './content';
import type { FileHistory, Ruling } from './history';
import { regionOf, withHeirs, type Hunk, type Region } from './parts';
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

/** In the order of the file. */
export function conflictsOf(history: FileHistory): Conflict[] {
  const { current } = history;
  return clustersOf(current).map((hunks) => {
    const region = regionOf(hunks);
    const drafts = sidesOf(hunks, current).map((side): Draft => {
      const isShown = side.every((hunk) => !current.losses.has(hunk));
      const version = isShown ? current : history.after(rulingFor(hunks, side));
      const hash = side[0]?.edit.hash ?? '';
      return { hash, hunks: side, isShown, content: contentIn(version, region) };
    });
    const id = sha256(hunks.map((hunk) => hunk.id).join()).slice(0, 16);
    return { id, region, line: linesIn(current, region).from + 1, drafts };
  });
}

/** Keeps the hunks of one draft, or none, and drops all others of the conflict. */
export function rulingFor(all: Hunk[], kept: Hunk[]): Ruling & { verb: 'merge.resolve' } {
  const keeps = new Set(kept.map(({ id }) => id));
  const drops = all.map(({ id }) => id).filter((id) => !keeps.has(id));
  return { verb: 'merge.resolve', patch: { parents: [], keeps: [...keeps], drops } };
}

/** Each held hunk with all that stands in its way. Those with no line between them are one. */
function clustersOf(version: Version): Hunk[][] {
  const stands = (hunk: Hunk): boolean => !version.losses.has(hunk);
  const clashes = [...version.losses]
    .filter(([, { kind }]) => kind === 'conflict')
    .map(([hunk, { to }]) => [hunk, ...withHeirs(to, stands)])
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
  return clusters.map(({ hunks }) => [...hunks].sort((a, b) => (a.id < b.id ? -1 : 1)));
}

/** What the file shows is one side, and what it does not is a side for each author. */
function sidesOf(hunks: Hunk[], { losses }: Version): Hunk[][] {
  const sides = new Map<string, Hunk[]>();
  for (const hunk of hunks) {
    const { actor, patch } = hunk.edit;
    const key = losses.has(hunk) ? `${actor} ${patch.scope ?? ''}` : 'shown';
    const side = sides.get(key) ?? [];
    side.push(hunk);
    sides.set(key, side);
  }
  return [...sides.values()];
}
