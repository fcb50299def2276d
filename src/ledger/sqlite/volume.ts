import type { SqlJsStatic } from 'sql.js';
import type { Query } from '../store';
import { PAGE_BYTES } from './format';
import { readShapes, unclosedArtifacts, type Shape } from './shapes';
import { Sieve } from './summary';
import { Table } from './table';
import { VolumeFiles, type VolumeSite } from './volume-files';
import type { Listing } from './volume-list';

/** All that a volume keeps in memory of its pages. The system caches the files. */
const CACHE_KIB = 256;

/** Sealed records, in a file that never changes and that is read a page at a time. */
export class Volume {
  readonly listing: Listing;
  readonly sieve: Sieve;
  readonly files: VolumeFiles;
  readonly #sqlite: SqlJsStatic;
  #table: Table | undefined;
  #shapes: Shape[] | undefined;
  /** Why a page could not be read. Throwing through SQLite's own frames would leave it unusable. */
  #failure: Error | undefined;

  constructor(sqlite: SqlJsStatic, site: VolumeSite, listing: Listing) {
    this.#sqlite = sqlite;
    this.listing = listing;
    this.sieve = new Sieve(listing);
    this.files = new VolumeFiles(site, listing);
  }

  has(seq: number): boolean {
    return this.listing.firstSeq <= seq && seq <= this.listing.lastSeq;
  }

  /** Throws if a page is sound in neither copy, whatever SQLite has made of that. */
  read<Result>(read: (table: Table) => Result): Result {
    let result: Result;
    try {
      result = read((this.#table ??= this.#open()));
    } catch (error) {
      this.#throwFailure();
      throw error;
    }
    this.#throwFailure();
    this.files.mend();
    return result;
  }

  unclosedArtifacts(query: Query): string[] {
    const shapes = (this.#shapes ??= this.read(({ sql }) => readShapes(sql)));
    return this.read(({ sql }) => unclosedArtifacts(sql, shapes, query));
  }

  close(): void {
    this.#table?.close();
    this.files.close();
  }

  #throwFailure(): void {
    const failure = this.#failure;
    if (failure) {
      // Its cache has the bad page.
      this.#table?.close();
      this.#table = undefined;
      this.#failure = undefined;
      throw failure;
    }
  }

  /**
   * sql.js has no way to open a file on disk. But it keeps `slice()` of the bytes that it is given
   * as the file, and reads that only by `subarray()`, so an object with those two stands in.
   */
  #open(): Table {
    const page = new Uint8Array(PAGE_BYTES);
    const bytes = {
      length: this.files.size,
      slice: (): unknown => bytes,
      subarray: (start: number, end: number): Uint8Array => {
        const offset = start % PAGE_BYTES;
        try {
          this.files.read((start - offset) / PAGE_BYTES, page);
        } catch (error) {
          this.#failure ??= error as Error;
          page.fill(0);
        }
        return page.subarray(offset, offset + end - start);
      },
    };
    const table = new Table(this.#sqlite, bytes as unknown as Uint8Array);
    this.#table = table;
    table.sql.script(`PRAGMA cache_size = -${CACHE_KIB}`);
    return table;
  }
}
