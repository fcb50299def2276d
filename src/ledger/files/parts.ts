import type { Hash, Interaction } from '../record';
import type { EditPatch, FILE_PATCHES, Form, LineId } from './patches';

export type FileVerb = keyof typeof FILE_PATCHES;

/** What a file's history needs of a record. No text, winner or conflict depends on `time`. */
export type FileRecord<V extends FileVerb = FileVerb> = {
  [Each in V]: Pick<Interaction<Each>, 'hash' | 'actor' | 'role' | 'verb' | 'patch' | 'time'>;
}[V];

export type Edit = FileRecord<'workspace.edit'>;

/** The owner's word on some hunks. */
export type Mark = FileRecord<'workspace.undone' | 'workspace.redone' | 'merge.resolve'>;

/** One line that the file has, or has had. */
export interface Line {
  id: LineId;
  text: string;
  /** Present for the line that stands for the file's form, and has no text. */
  form?: Form;
  hunk: Hunk;
  removers: Hunk[];
  /** Its place in the weave, which only compares with that of other lines. */
  place: number;
  /** What has replaced it lies between this and `place`. */
  opening: number;
}

export interface Hunk {
  id: string;
  edit: Edit;
  /** `rootOf` its edit, at hand, since each version asks it of every line. */
  root: Hash | undefined;
  /** Both in the order of the file. */
  removes: Line[];
  adds: Line[];
  /** For a hunk that removes nothing, the lines around it. The second is absent at the end. */
  between?: [Line, Line | undefined];
  /** The hunks whose lines it changes. It cannot stand without them. */
  basis: Hunk[];
  /** The reverse of `basis`. */
  heirs: Hunk[];
  /** The hunks that it cannot stand together with. */
  rivals: Set<Hunk>;
}

/** The places of the weave from `from` to `to`, with both. */
export interface Region {
  from: number;
  to: number;
}

/** Who made an edit, as the merge ranks them. */
export type Standing = 'owner' | 'outside' | 'human' | 'agent';

export function hunkId(edit: Hash, index: number): string {
  return `${edit}/${index}`;
}

export function byId(a: Hunk, b: Hunk): number {
  return a.id < b.id ? -1 : 1;
}

export function standingOf({ role, patch }: Edit): Standing {
  if (isOutside(patch)) {
    return 'outside';
  }
  return role === 'owner' || role === 'human' ? role : 'agent';
}

export function isOutside({ source }: EditPatch): boolean {
  return source === 'outside' || source === 'baseline';
}

/** The whole edit that began the file which this edit changes. */
export function rootOf({ hash, patch }: Edit): Hash | undefined {
  return patch.isWhole ? hash : patch.root;
}

export function isMark(record: FileRecord): record is Mark {
  return ['workspace.undone', 'workspace.redone', 'merge.resolve'].includes(record.verb);
}

/** The names under which the record can be missed or left out: its hunks, or its own hash. */
export function idsOf(record: FileRecord): string[] {
  if (record.verb === 'workspace.edit') {
    return record.patch.hunks.map((_, index) => hunkId(record.hash, index));
  }
  return isMark(record) ? [record.hash] : [];
}

export function regionOf(hunks: Hunk[]): Region {
  const region = { from: Infinity, to: -Infinity };
  for (const { edit, removes, adds } of hunks) {
    if (edit.patch.isWhole) {
      return { from: -Infinity, to: Infinity };
    }
    for (const line of [removes[0], removes.at(-1), adds[0], adds.at(-1)]) {
      region.from = Math.min(region.from, line?.place ?? Infinity);
      region.to = Math.max(region.to, line?.place ?? -Infinity);
    }
  }
  return region;
}

/** The hunks, with all that is built on them and passes the test. */
export function withHeirs(hunks: Iterable<Hunk>, counts?: (heir: Hunk) => boolean): Set<Hunk> {
  const found = new Set(hunks);
  for (const { heirs } of found) {
    heirs.filter(counts ?? Boolean).forEach((heir) => found.add(heir));
  }
  return found;
}

/** The hunks, with all that they are built on and that passes the test. */
export function withBasis(hunks: Iterable<Hunk>, counts: (basis: Hunk) => boolean): Set<Hunk> {
  const found = new Set(hunks);
  for (const { basis } of found) {
    basis.filter(counts).forEach((each) => found.add(each));
  }
  return found;
}
