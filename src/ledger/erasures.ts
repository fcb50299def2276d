import { Emitter, type Disposable } from '../common/emitter';
import { groupBy } from '../common/group-by';
import { Serial } from '../common/serial';
import { erasedBy, isByAuthor, isErasure, patchOfErasure } from './erasure';
import { homeOf } from './folds/actor';
import { readEntries } from './reader';
import type { Entry, Hash } from './record';
import type { Store, Wipe } from './store';

const RECORDS_PER_READ = 200;

/** Makes the store agree with the erasures that it has on record. */
export class Erasures {
  /** By the hash of an erased record, its erasure. */
  readonly #known = new Map<Hash, Hash>();
  readonly #erased = new Emitter<Entry[]>();
  readonly #runs = new Serial();

  constructor(
    private readonly store: Store,
    private readonly home: string,
  ) {}

  /** As of the last `finish`. */
  of(record: Hash): Hash | undefined {
    return this.#known.get(record);
  }

  /** Gets the entries as they are now. Whatever was read from them before is to be dropped. */
  onDidErase(listener: (entries: Entry[]) => void): Disposable {
    return this.#erased.on(listener);
  }

  /** Carries out those that are due: just recorded, imported, or cut short by a crash. */
  finish(): Promise<void> {
    return this.#runs.run(async () => {
      const wipes = await this.#due();
      if (wipes.length === 0) {
        return;
      }
      try {
        await this.store.erase(wipes);
      } finally {
        // A store that has yet to rewrite its files may already answer without the content.
        const entries = await this.store.get(wipes.map(({ hash }) => hash));
        this.#erased.emit(entries.filter((entry) => entry.erased && !isErasure(entry)));
      }
    });
  }

  async #due(): Promise<Wipe[]> {
    const entries = await readEntries(this.store, { verbs: ['record.erased'] });
    const byRecord = groupBy(entries.filter(isErasure), erasedBy);
    const hashes = [...byRecord.keys()];
    const wipes: Wipe[] = [];
    while (hashes.length > 0) {
      for (const entry of await this.store.get(hashes.splice(0, RECORDS_PER_READ))) {
        wipes.push(...this.#wipesFor(entry, byRecord.get(entry.hash) ?? []));
      }
    }
    return wipes;
  }

  /**
   * Remains are read as the record's own words, so only this home and the record's may give them.
   * A third home's erasure only accounts for a patch that came here missing.
   */
  #wipesFor(entry: Entry, erasures: Entry[]): Wipe[] {
    // An imported one erases nothing here. It counts only for a record that came erased.
    const made = erasures.filter(({ imported }) => !imported);
    const cameErased = entry.imported && entry.patch === null && made.length === 0;
    const counting = cameErased ? erasures : made;
    const binding =
      counting.findLast(({ actor }) => homeOf(actor) === this.home) ??
      counting.findLast((erasure) => isByAuthor(erasure, entry));
    const last = binding ?? (entry.patch === null ? counting.at(-1) : undefined);
    if (!last || isErasure(entry)) {
      return accountsAmong(erasures);
    }
    this.#known.set(entry.hash, last.hash);
    const by = last.hash;
    // The remains in the others may hold what the last one has erased.
    const outdated = erasures.filter((erasure) => erasure !== last && !erasure.erased);
    const wipes: Wipe[] = outdated.map(({ hash }) => ({ hash, by }));
    const remains = binding && patchOfErasure(binding)?.remains;
    return entry.erased?.by === by ? wipes : [...wipes, { hash: entry.hash, by, remains }];
  }
}

/** Erasures that take nothing here still account for those of them that came without a patch. */
function accountsAmong(erasures: Entry[]): Wipe[] {
  const last = erasures.at(-1);
  const gaps = erasures.filter((each) => each !== last && each.patch === null && !each.erased);
  return last ? gaps.map(({ hash }) => ({ hash, by: last.hash })) : [];
}
