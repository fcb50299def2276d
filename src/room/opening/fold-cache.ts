import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { Ledger } from '../../ledger/ledger';
import type { StoredEntry } from '../../ledger/record';
import { readBuildFacts } from '../build-facts';
import { CacheFile, type ReadAhead } from './cache-file';
import { FOLDED_VERBS, readFolds, type Folds } from './folds';

/** A smaller room is folded in about the time that a cache takes. */
const FEWEST_RECORDS = 2000;
/** To catch up on more is slower than to fold afresh. */
const MOST_RECORDS_BEHIND = 50_000;
/** An opening that has caught up on fewer leaves the file to the closing, and is shown sooner. */
const FEW_RECORDS_BEHIND = 1000;
const PAGE_SIZE = 500;

interface Cached {
  /** The last record that is sure to be folded in. */
  cursor: Pick<StoredEntry, 'seq' | 'hash'>;
  folds: Folds;
}

/**
 * Spares an opening room the reading of its old records. It is made from the store alone, never from
 * the room's live state, so it holds nothing that folding afresh would not give.
 */
export class FoldCache {
  /** Of the build that is running, which another may replace on disk before the room closes. */
  readonly #label: Promise<string | undefined>;

  constructor(
    private readonly ledger: Ledger,
    private readonly file: string,
    dist: string,
    private readonly log: Log,
    private readonly fewestRecords = FEWEST_RECORDS,
  ) {
    const label = readBuildFacts(dist).then(({ source }) => `quipu ${source} of ${ledger.home}`);
    this.#label = this.#optional(label);
  }

  /** For a room that opens. It carries out any erasure that is due. */
  async open(ahead?: ReadAhead): Promise<Folds> {
    const { erasures } = this.ledger;
    const folds = await this.#read(ahead);
    if (folds.erasures) {
      erasures.resume(folds.erasures);
      return folds;
    }
    return (await erasures.finish()) ? this.#read() : folds;
  }

  /** For a room that closes, so that the next opening has nothing to catch up on. */
  async save(): Promise<void> {
    await this.#optional(this.#update(0));
  }

  async #read(ahead?: ReadAhead): Promise<Folds> {
    return (await this.#update(FEW_RECORDS_BEHIND, ahead)) ?? readFolds(this.ledger);
  }

  /** The file may stay `mayLag` records behind. Undefined if the room goes without a cache. */
  async #update(mayLag: number, ahead?: ReadAhead): Promise<Folds | undefined> {
    const [label, count] = await Promise.all([this.#label, this.ledger.store.count()]);
    if (label === undefined || count < this.fewestRecords) {
      return undefined;
    }
    const file = await this.#optional(CacheFile.open(this.file, label, ahead));
    try {
      return file && (await this.#catchUp(file, mayLag));
    } finally {
      await this.#optional(file?.close());
    }
  }

  async #catchUp(file: CacheFile, mayLag: number): Promise<Folds> {
    const [cached, [last]] = await Promise.all([
      this.#optional(file.read()) as Promise<Cached | undefined>,
      this.ledger.store.raw.query({ arrivedAfter: 0, newestFirst: true, limit: 1 }),
    ]);
    const arrivals = cached && last && (await this.#arrivalsSince(cached.cursor, last));
    const known = arrivals && cached.folds;
    const folds = await readFolds(this.ledger, known, arrivals);
    if (last && !(known && last.seq - cached.cursor.seq <= mayLag)) {
      const cursor = { seq: last.seq, hash: last.hash };
      await this.#optional(file.write({ cursor, folds } satisfies Cached));
    }
    return folds;
  }

  /** Undefined if the cache is of no use, as after an erasure, or in a ledger restored from a backup. */
  async #arrivalsSince(
    cursor: Cached['cursor'],
    last: StoredEntry,
  ): Promise<StoredEntry[] | undefined> {
    const { store } = this.ledger;
    const [held] = await store.raw.get([cursor.hash]);
    if (held?.seq !== cursor.seq || last.seq - cursor.seq > MOST_RECORDS_BEHIND) {
      return undefined;
    }
    const verbs = [...FOLDED_VERBS, 'record.erased'];
    const arrivals: StoredEntry[] = [];
    for (let arrivedAfter = cursor.seq; arrivedAfter < last.seq;) {
      const page = await store.raw.query({ arrivedAfter, verbs, limit: PAGE_SIZE });
      if (page.some(({ verb }) => verb === 'record.erased')) {
        return undefined;
      }
      arrivals.push(...(await store.stamp(page)).filter(({ unverified }) => !unverified));
      arrivedAfter = page[PAGE_SIZE - 1]?.seq ?? last.seq;
    }
    return arrivals;
  }

  /** Without the cache a room only opens later. */
  async #optional<Value>(work: Promise<Value> | undefined): Promise<Value | undefined> {
    try {
      return await work;
    } catch (error) {
      this.log.info(`Going without ${this.file}: ${messageOf(error)}`);
      return undefined;
    }
  }
}
