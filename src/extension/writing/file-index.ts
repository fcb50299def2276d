import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import fuzzysort, { type Snapshot } from 'fuzzysort';

const LEAST_FRESH_MS = 1000;
/** A listing counts as fresh for this many times as long as it took. */
const FRESHNESS_FACTOR = 10;
/** How long a search waits for a new listing when it has an older one. */
const PATIENCE_MS = 150;

interface Listing {
  paths: string[];
  snapshot: Snapshot;
  freshUntil: number;
}

/** Fuzzy search over a folder's paths. It lists them again when used, and so needs no watcher. */
export class FileIndex {
  #listing: Listing | undefined;
  #renewal: Promise<Listing> | undefined;

  constructor(private readonly list: () => Promise<string[]>) {}

  async find(query: string, limit: number): Promise<string[]> {
    const { paths, snapshot } = await this.#current();
    return query === '' ? paths.slice(0, limit) : bestMatches(query, snapshot, limit);
  }

  async #current(): Promise<Listing> {
    const known = this.#listing;
    if (known && Date.now() < known.freshUntil) {
      return known;
    }
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    return known ? Promise.race([this.#renewal, delay(PATIENCE_MS, known)]) : this.#renewal;
  }

  async #renew(): Promise<Listing> {
    const start = Date.now();
    const paths = await this.list();
    // Making paths ready for search holds up the extension host, and mostly they are the same.
    const known = this.#listing;
    const snapshot =
      known && isDeepStrictEqual(known.paths, paths) ? known.snapshot : fuzzysort.snapshot(paths);
    const end = Date.now();
    const freshUntil = end + Math.max(LEAST_FRESH_MS, (end - start) * FRESHNESS_FACTOR);
    this.#listing = { paths, snapshot, freshUntil };
    return this.#listing;
  }
}

export function bestMatches(query: string, paths: string[] | Snapshot, limit: number): string[] {
  return fuzzysort.go(query, paths, { limit, threshold: 0 }).map((match) => match.target);
}
