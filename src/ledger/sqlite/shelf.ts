import type { SqlJsStatic } from 'sql.js';
import type { Hash } from '../record';
import type { Query } from '../store';
import { seal } from './sealing';
import type { Table } from './table';
import { Volume } from './volume';
import type { VolumeSite } from './volume-files';
import { list, readListings, type Listing } from './volume-list';

const MAX_RECENT_BYTES = 32 * 1024 * 1024;

export interface ShelfOptions extends VolumeSite {
  /** Seals at this many recent records, if their size has not called for it before. */
  recordsPerVolume?: number;
}

/**
 * The volumes, and the moving of records between them and the recent table, which lists them.
 *
 * A sealed record that has to change is recalled: the recent table gets a copy with the same `seq`,
 * which hides the sealed one until the next checkpoint writes that volume anew.
 */
export class Shelf {
  /** Oldest first. */
  volumes: Volume[];
  readonly #sqlite: SqlJsStatic;
  readonly #recent: Table;
  readonly #options: ShelfOptions;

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

  get isSealingDue(): boolean {
    const count = this.#recent.lastSeq - this.lastSealed;
    const listed = this.listings.reduce(
      (sum, { filter, checksums }) => sum + filter.length + checksums.length,
      0,
    );
    return (
      count >= (this.#options.recordsPerVolume ?? Infinity) ||
      (count > 0 && this.#recent.sql.size - listed >= MAX_RECENT_BYTES)
    );
  }

  /** The `seq` of each sealed record that a copy in the recent table hides. */
  recalled(): number[] {
    return this.volumes.length > 0 ? this.#recent.seqsUpTo(this.lastSealed) : [];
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

  /**
   * Writes recalled records back, and seals the recent ones if they are enough. That only adds files:
   * the store on disk is as it was until the recent table is saved.
   */
  settle(): void {
    const { folder } = this.#options;
    const recalled = this.recalled();
    for (const volume of this.volumes) {
      const changed = this.#recent.at(recalled.filter((seq) => volume.has(seq)));
      if (changed.length > 0) {
        this.#add(seal(this.#sqlite, folder, volume.files.readWhole(), changed));
      }
    }
    if (this.isSealingDue) {
      this.#add(seal(this.#sqlite, folder, this.#recent.export()));
      this.#recent.sql.script('DELETE FROM names; DELETE FROM authors');
      this.#recent.vacuum();
    }
  }

  close(): void {
    this.volumes.forEach((volume) => volume.close());
  }

  #add(listing: Listing): void {
    const volume = new Volume(this.#sqlite, this.#options, listing);
    this.#recent.transaction(() => list(this.#recent.sql, listing));
    const replaced = this.volumes.find((each) => each.has(listing.firstSeq));
    replaced?.close();
    this.volumes = replaced
      ? this.volumes.map((each) => (each === replaced ? volume : each))
      : [...this.volumes, volume];
  }
}
