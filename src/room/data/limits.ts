/** An import keeps a hash, a time and a place for each record in memory. */
export const MOST_RECORDS = 1_000_000;

/** Twice the longest message that an agent may send, so that any record of Quipu's fits. */
export const LONGEST_LINE_MB = 64;

/**
 * A new record is stamped later than all else in its channel, so one from the future would drag
 * this room's clock along for good. A day allows for a wrong time zone.
 */
export const FURTHEST_AHEAD_MS = 24 * 60 * 60 * 1000;

/** Fields of a later version are kept as JSON, which SQLite reads only to a certain depth. */
export const DEEPEST_FIELD = 100;

/** Records go to and from the store in batches that end at whichever of these comes first. */
export const BATCH = { records: 500, bytes: 4 * 1024 * 1024 };
