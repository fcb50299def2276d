import { sha256 } from '../hash';
import type { Hash } from '../record';
import type { Content } from './content';

/** Enough to know a line again, and too little to tell it from all that it might have been. */
const DIGEST_DIGITS = 8;

/** What ended a file's earlier history. */
export interface PastErasure {
  hash: Hash;
  /** The `marksOf` what was erased from the ledger and stayed on disk. */
  lingering: ReadonlySet<string>;
}

/** One for each line. What has no lines has one for all content of its type. */
export function marksOf({ form, lines }: Content): string[] {
  return form.type === 'text'
    ? lines.map((line) => sha256(line.trim()).slice(0, DIGEST_DIGITS))
    : [form.type];
}

export function holdsErased({ erasure }: { erasure?: PastErasure }, content: Content): boolean {
  const lingering = erasure?.lingering ?? new Set();
  return lingering.size > 0 && marksOf(content).some((mark) => lingering.has(mark));
}
