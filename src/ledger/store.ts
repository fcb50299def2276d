import type { Position } from './folds/order';
import type { Entry, Hash, StoredEntry } from './record';
import type { Span } from './spans';

/** Conditions are joined by "and". Results come in the order of `compare`, or its reverse. */
export interface Query {
  channel?: string;
  artifacts?: string[];
  verbs?: string[];
  /** Only records whose artifact has none with these verbs: finds what is still open. */
  unless?: string[];
  /** Considers only records of this home, also for `unless`. See `actorForFolds` for imported ones. */
  home?: string;
  /** For showing them, marked. Only a `TrustedStore` knows which they are, and leaves them out. */
  withUnverified?: boolean;
  after?: Position;
  before?: Position;
  /**
   * Only entries with a greater `seq`, and in the order of `seq`. Where several write at once a
   * lower one may yet appear, so a shared store is followed by its feed.
   */
  arrivedAfter?: number;
  newestFirst?: boolean;
  limit: number;
}

/** One entry to erase. It then reads with a null patch, and with the rest of this as `erased`. */
export type Wipe = NonNullable<Entry['erased']> & { hash: Hash };

/** Keeps entries. It neither makes nor interprets them, so it holds unknown kinds too. */
export interface Store {
  /**
   * Resolves once all the entries would survive a power cut; on failure none of them is kept,
   * except that a store across a network may fail after keeping some. Appending again is harmless.
   * Answers with the ones that were new. Of two entries with one hash the earlier `time` stays.
   * An imported one that comes again without that mark has now been made here, and counts as new.
   * A synced one changes nothing that is held, but to make an imported one synced, which is new too.
   * It takes no entry's word for `erased`, and gives none that it holds as erased a patch again.
   */
  append(entries: Entry[]): Promise<StoredEntry[]>;
  /**
   * Resolves once nothing that the store keeps has these patches, or earlier remains of them,
   * unless another entry needs the same. Hashes that it does not hold are passed over. Even with
   * no wipes it drops all that it has kept besides its entries.
   */
  erase(wipes: Wipe[]): Promise<void>;
  /** Those of the hashes that it holds. */
  get(hashes: Hash[]): Promise<StoredEntry[]>;
  count(): Promise<number>;
  /** Up to `limit` hashes that start with `prefix`. */
  complete(prefix: string, limit: number): Promise<Hash[]>;
  query(query: Query): Promise<StoredEntry[]>;
  /**
   * The latest `time` in the channels and among the hashes, or 0. Another machine's clock must not
   * drag this one's: a synced entry counts only by its hash, and not if it is dated far ahead.
   * With `floor`, it may answer with that in place of an earlier time.
   */
  latestTime(channels: string[], hashes: Hash[], floor?: number): Promise<number>;
  /**
   * Joined spans of time, outside which no entry has all of these words (see words.ts), whole or as parts
   * of its own. An entry also has the words of those that it is shown with, such as the rest of its
   * call, but not the contents of files. Undefined if the store cannot say just now.
   */
  locate?(words: string[]): Promise<Span[] | undefined>;
  /** Faults of the storage itself that a record's hash would not show, as sentences. */
  check(): Promise<string[]>;
  close(): Promise<void>;
}
