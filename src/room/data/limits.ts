import type { Entry } from '../../ledger/record';
import { hasStorableNames } from '../../ledger/storable';

/** An import keeps a hash, a time and a place for each record in memory. */
export const MOST_RECORDS = 1_000_000;

/** Twice the longest message that an agent may send, so that any record of Quipu's fits. */
export const LONGEST_LINE_MB = 64;

/** As many as fill such a line at a dozen bytes each. At three bytes they would fill the heap. */
export const MOST_VALUES = 5_000_000;

/** Fields of a later version are kept as JSON, which SQLite reads only to a certain depth. */
const DEEPEST_FIELD = 100;

/** Records go to and from the store in batches that end at whichever of these comes first. */
export const BATCH = { records: 500, bytes: 4 * 1024 * 1024 };

/** Why an entry from a file or a shared room cannot be stored, as words to follow its name. */
export function whyUnstorable(entry: Entry): string | undefined {
  if (!hasStorableNames(entry)) {
    return 'has a name that is not valid text';
  }
  if (isDeeperThan(DEEPEST_FIELD, { ...entry, patch: null })) {
    return `has a field that is nested more than ${DEEPEST_FIELD} deep`;
  }
  return entry.time < 0 ? 'is dated before 1970' : undefined;
}

function isDeeperThan(depth: number, value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.values(value).some((part) => depth === 0 || isDeeperThan(depth - 1, part))
  );
}
