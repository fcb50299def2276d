import type { SqlJsStatic } from 'sql.js';
import { compare } from '../folds/order';
import type { Hash } from '../record';
import type { Query, Wipe } from '../store';
import type { PackedEntry } from './patches';
import type { PackedStoredEntry } from './row';
import { search } from './search';
import { Shelf, type ShelfOptions } from './shelf';
import { wouldChange, type Outcome, type Table } from './table';

/** The recent entries, which are in memory, and the sealed ones, as if they were one `Table`. */
export class Records {
  readonly recent: Table;
  readonly shelf: Shelf;

  constructor(sqlite: SqlJsStatic, recent: Table, options: ShelfOptions) {
    this.recent = recent;
    this.shelf = new Shelf(sqlite, recent, options);
  }

  /** How many entries there are, since none ever leaves. */
  get lastSeq(): number {
    return Math.max(this.recent.lastSeq, this.shelf.lastSealed);
  }

  get lastTime(): number {
    return Math.max(this.recent.lastTime, ...this.shelf.listings.map(({ lastTime }) => lastTime));
  }

  /** Whether that is the hash of the entry with the `seq`. For a sealed one it asks only a filter. */
  seemsToHave(hash: Hash, seq: number): boolean {
    const volume = this.shelf.volumes.find((each) => each.has(seq));
    return volume ? volume.sieve.hashes([hash]).length > 0 : this.recent.seqOf(hash) === seq;
  }

  /** For entries that it does not hold. */
  addNew(entries: PackedEntry[]): void {
    const first = this.lastSeq + 1;
    this.recent.transaction(() =>
      entries.forEach((entry, index) => this.recent.insert(entry, first + index)),
    );
  }

  add(entry: PackedEntry): Outcome {
    const [sealed] = this.#sealed([entry.hash]);
    if (sealed) {
      if (!wouldChange(entry, sealed)) {
        return 'known';
      }
      this.recent.put(sealed);
    }
    const outcome = this.recent.add(entry, this.shelf.lastSealed);
    if (outcome === 'adopted' || outcome === 'earlier') {
      this.shelf.noteChange(entry.hash);
    }
    return outcome;
  }

  erase(wipe: Wipe): void {
    this.#sealed([wipe.hash]).forEach((sealed) => this.recent.put(sealed));
    this.recent.erase(wipe);
    this.shelf.noteChange(wipe.hash);
  }

  withoutPatch(hashes: Hash[]): Hash[] {
    return [
      ...this.recent.withoutPatch(hashes),
      ...this.shelf.withHashes(hashes, (table, likely) => table.withoutPatch(likely)),
    ];
  }

  get(hashes: Hash[]): PackedStoredEntry[] {
    return [...this.#sealed(hashes), ...this.recent.get(hashes)].sort(compare);
  }

  query(query: Query): PackedStoredEntry[] {
    return search(this.recent, this.shelf, query);
  }

  complete(prefix: string, limit: number): Hash[] {
    return this.#fromAll((table) => table.complete(prefix, limit))
      .sort()
      .slice(0, limit);
  }

  latestTime(channels: string[], hashes: Hash[]): number {
    let latest = Math.max(
      this.recent.latestTime(channels, hashes),
      ...this.shelf.withHashes(hashes, (table, likely) => [table.latestTime([], likely)]),
    );
    for (const volume of this.shelf.volumes.toReversed()) {
      const likely = volume.listing.lastTime > latest ? volume.sieve.channels(channels) : [];
      if (likely.length > 0) {
        const except = this.shelf.recalled();
        latest = Math.max(
          latest,
          volume.read((table) => table.latestTime(likely, [], except)),
        );
      }
    }
    return latest;
  }

  patchesApart(): Hash[] {
    return this.#fromAll((table) => table.patchesApart());
  }

  close(): void {
    this.shelf.close();
    this.recent.close();
  }

  #sealed(hashes: Hash[]): PackedStoredEntry[] {
    return this.shelf.withHashes(hashes, (table, likely) => table.get(likely));
  }

  #fromAll(read: (table: Table) => Hash[]): Hash[] {
    const sealed = this.shelf.volumes.flatMap((volume) => volume.read(read));
    return [...new Set([...sealed, ...read(this.recent)])];
  }
}
