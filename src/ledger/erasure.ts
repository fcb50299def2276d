import { homeOf } from './folds/actor';
import { RECORD_VERSION, understand, type Entry, type Hash } from './record';
import type { Patch } from './verbs';

const PREFIX = 'erasure:';

export function isErasure({ v, verb, role, target }: Entry): boolean {
  return (
    v === RECORD_VERSION &&
    verb === 'record.erased' &&
    role === 'owner' &&
    target.artifact.startsWith(PREFIX)
  );
}

/** Where the erasures of an entry are. An erasure is itself erased by a later one beside it. */
export function erasureArtifactOf(entry: Entry): string {
  return isErasure(entry) ? entry.target.artifact : erasureArtifactFor(entry.hash);
}

/** The same for a record that is no erasure. */
export function erasureArtifactFor(record: Hash): string {
  return PREFIX + record;
}

/** Whether `erasure` accounts for the entry's missing patch. That needs the patch of neither. */
export function isErasureOf(erasure: Entry, entry: Entry): boolean {
  return (
    isErasure(erasure) &&
    erasure.hash !== entry.hash &&
    erasure.target.artifact === erasureArtifactOf(entry)
  );
}

/** The record that an erasure is about. */
export function erasedBy({ target }: Pick<Entry, 'target'>): Hash {
  return target.artifact.slice(PREFIX.length);
}

/** Whether a home erased a record of its own, which holds wherever the two are taken. */
export function isByAuthor(erasure: Entry, entry: Entry): boolean {
  return homeOf(erasure.actor) === homeOf(entry.actor);
}

/** Undefined once a later erasure has taken it. */
export function patchOfErasure(erasure: Entry): Patch<'record.erased'> | undefined {
  const record = understand(erasure);
  return record?.verb === 'record.erased' ? record.patch : undefined;
}
