/** An import keeps a hash, a time and a place for each record in memory. */
export const MOST_RECORDS = 1_000_000;

/** Twice the longest message that an agent may send, so that any record of Quipu's fits. */
export const LONGEST_LINE_MB = 64;

/** As many as fill such a line at a dozen bytes each. At three bytes they would fill the heap. */
export const MOST_VALUES = 5_000_000;

/** Fields of a later version are kept as JSON, which SQLite reads only to a certain depth. */
export const DEEPEST_FIELD = 100;

/** Records go to and from the store in batches that end at whichever of these comes first. */
export const BATCH = { records: 500, bytes: 4 * 1024 * 1024 };

export function hasTooDeepField(entry: object): boolean {
  return isDeeperThan(DEEPEST_FIELD, { ...entry, patch: null });
}

function isDeeperThan(depth: number, value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.values(value).some((part) => depth === 0 || isDeeperThan(depth - 1, part))
  );
}
