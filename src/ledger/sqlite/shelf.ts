import type { SqlJsStatic } from 'sql.js';
import type { Hash } from '../record';
import type { Query } from '../store';
import type { Sealer } from './sealer';
import type { SealingJob } from './sealing';
import type { Table } from './table';
import { Volume } from './volume';
import type { VolumeSite } from './volume-files';
import { list, readListings, type Listing } from './volume-list';

const VOLUME_BYTES = 32 * 1024 * 1024;

export interface ShelfOptions extends VolumeSite {
  /** Also seals at this many recent records. */
  recordsPerVolume?: number;
}

/**
 * The volumes, and the moving of records between them and the recent table, which lists them.
 *
 * A sealed record that has to change is recalled: the recent table gets a copy with the same `seq`,
 * which hides the sealed one until the next checkpoint writes that volume anew. A record that changes
 * while its volume is being written stays in the recent table, and so is recalled from the start.
 */
export class Shelf {
  /** Oldest first. */
  volumes: Volume[];
  readonly #sqlite: SqlJsStatic;
  readonly #recent: Table;
  readonly #options: ShelfOptions;
  /** While a volume is being written, the records that have changed since that began. */
  #changed: Set<Hash> | undefined;

  constructor(sqlite: SqlJsStatic, recent: Table, options: ShelfOptions) {
    this.#sqlite = sqlite;
    this.#recent = recent;
    this.#options = options;
    this.volumes = readListings(recent.sql).map((listing) => new Volume(sqlite, options, listing));
  }

  get listings(): Listing[] {
    return this.volumes.map(({ listing }) => listing);
  }

  get lastSealed(): number {
    return this.volumes.at(-1)?.listing.lastSeq ?? 0;
  }

  /** Whether the recent records take as much as a volume. */
  get isFull(): boolean {
    return this.#recentBytes() >= VOLUME_BYTES && this.#recent.lastSeq > this.lastSealed;
  }

  get isSealingDue(): boolean {
    return this.isFull || this.hasQuotaAt(this.#recent.lastSeq);
  }

  /** Whether the recent records up to this one are `recordsPerVolume` or more. */
  hasQuotaAt(seq: number): boolean {
    return seq - this.lastSealed >= (this.#options.recordsPerVolume ?? Infinity);
  }

  noteChange(hash: Hash): void {
    this.#changed?.add(hash);
  }

  /** The `seq` of each sealed record that a copy in the recent table hides. */
  recalled(): number[] {
    return this.volumes.length > 0 ? this.#recent.seqsUpTo(this.lastSealed) : [];
  }

  /** False only for a hash that no volume has. It reads none. */
  mayHave(hash: Hash): boolean {
    return this.volumes.some(({ sieve }) => sieve.hashes([hash]).length > 0);
  }

  /** Reads from each volume that may hold some of the hashes. Recalled records are left out. */
  withHashes<Item>(hashes: Hash[], read: (table: Table, hashes: Hash[]) => Item[]): Item[] {
    return this.volumes.flatMap((volume) => {
      const likely = volume.sieve.hashes(hashes).filter((hash) => this.#recent.seqOf(hash) === 0);
      return likely.length > 0 ? volume.read((table) => read(table, likely)) : [];
    });
  }

  /** Reads from each volume that may have an answer to the query. */
  matching<Item>(query: Query, read: (volume: Volume, query: Query) => Item[]): Item[] {
    return this.volumes.flatMap((volume) => {
      const narrowed = volume.sieve.query(query);
      return narrowed ? read(volume, narrowed) : [];
    });
  }

  /** That only adds files: the store on disk is as it was until the recent table is saved. */
  async sealIfDue(sealer: Sealer): Promise<void> {
    if (!this.isSealingDue) {
      return;
    }
    const [firstSeq, lastSeq] = [this.lastSealed + 1, this.#recent.lastSeq];
    // A store from before there were volumes may be of any size.
    const volumes = Math.max(1, Math.round(this.#recentBytes() / VOLUME_BYTES));
    const job = { database: this.#recent.export(), firstSeq, changed: [], volumes };
    await this.#write(sealer, job, (kept) => this.#recent.dropMost(firstSeq, lastSeq, kept));
    this.#recent.vacuum();
  }

  /** Likewise writes anew each volume that has recalled records. */
  async writeBack(sealer: Sealer): Promise<void> {
    for (const volume of this.volumes) {
      const { firstSeq, lastSeq } = volume.listing;
      const changed = this.#recent.at(this.recalled().filter((seq) => volume.has(seq)));
      if (changed.length > 0) {
        const job = { database: volume.files.readWhole(), firstSeq, changed, volumes: 1 };
        await this.#write(sealer, job, (kept) => this.#recent.drop(firstSeq, lastSeq, kept));
      }
    }
  }

  close(): void {
    this.volumes.forEach((volume) => volume.close());
  }

  #recentBytes(): number {
    const sizes = this.listings.map(({ filter, checksums }) => filter.length + checksums.length);
    return sizes.reduce((rest, size) => rest - size, this.#recent.sql.size);
  }

  async #write(
    sealer: Sealer,
    job: Omit<SealingJob, 'folder'>,
    dropRows: (kept: Hash[]) => void,
  ): Promise<void> {
    const changed = (this.#changed = new Set());
    try {
      const listings = await sealer({ ...job, folder: this.#options.folder });
      const written = listings.map((each) => new Volume(this.#sqlite, this.#options, each));
      this.#recent.transaction(() => {
        listings.forEach((listing) => list(this.#recent.sql, listing));
        dropRows([...changed]);
      });
      const replaced = this.volumes.find((each) => each.has(job.firstSeq));
      replaced?.close();
      this.volumes = replaced
        ? this.volumes.flatMap((each) => (each === replaced ? written : each))
        : [...this.volumes, ...written];
    } finally {
      this.#changed = undefined;
    }
  }
}
