import { Emitter, type Disposable } from '../common/emitter';
import { groupBy } from '../common/group-by';
import { Serial } from '../common/serial';
import { erasedBy, erasureArtifactOf, isErasure } from './erasure';
import { readErasures, review } from './erasure-review';
import { binds, NO_RIGHTS, readRights, stands, type Rights } from './erasure-rights';
import { signerOf } from './members/roles';
import { TrustedStore } from './members/trusted-store';
import { readEntries } from './reader';
import type { Entry, Hash } from './record';
import type { Store, Wipe } from './store';

/** What the erasures come to in a room that was never shared, while none of them is due. Plain data. */
export interface SettledErasures {
  erased: [record: Hash, erasure: Hash][];
  /** The other records that erasures name, such as those that have yet to be imported. */
  idle: Hash[];
}

/** Makes the store agree with the erasures that it has on record. */
export class Erasures {
  /** By the hash of an erased record, its erasure. */
  readonly #known = new Map<Hash, Hash>();
  readonly #erased = new Emitter<Entry[]>();
  readonly #runs = new Serial();
  /** With unverified records, which hold words too. */
  readonly #raw: Store;
  #named = new Set<Hash>();
  #shared: Wipe[] = [];
  #owed: Hash[] = [];

  constructor(
    private readonly store: Store,
    private readonly home: string,
  ) {
    this.#raw = store instanceof TrustedStore ? store.raw : store;
  }

  /** As of the last `finish`: what a shared room's database is to be without. */
  get shared(): Wipe[] {
    return this.#shared;
  }

  /** Likewise: records that were made here and that a member has erased. The room sees to them. */
  get owed(): Hash[] {
    return this.#owed;
  }

  /** Whether `finish` may have something to do now that the entry has arrived. */
  bearsOn(entry: Entry): boolean {
    return isErasure(entry) || this.#named.has(entry.hash);
  }

  /** Those of the entries that a shared database may rightly hold without their patches. */
  async accountedFor(entries: Entry[]): Promise<Set<Hash>> {
    const artifacts = entries.map(erasureArtifactOf);
    const found = await readEntries(this.#raw, { artifacts, verbs: ['record.erased'] });
    const byArtifact = groupBy(found, ({ target }) => target.artifact);
    const rights = await this.#rights(found.length > 0);
    const accounted = entries.filter((entry) =>
      byArtifact.get(erasureArtifactOf(entry))?.some((each) => stands(each, entry, rights)),
    );
    return new Set(accounted.map(({ hash }) => hash));
  }

  /**
   * The erasures that bind by a home's present right alone. The founder names them as the causes of
   * a change to that home, since their own times are its word and prove nothing.
   */
  async toUphold(home: string): Promise<Hash[]> {
    const all = await readEntries(this.#raw, { verbs: ['record.erased'] });
    // One that is dated ahead would carry the change along, and with it the end of the home's rights.
    const erasures = all.filter((each) => signerOf(each) === home && each.time <= Date.now());
    const rights = await this.#rights(erasures.length > 0);
    const held = new Map(
      (await this.#raw.get(erasures.map(erasedBy))).map((each) => [each.hash, each]),
    );
    return erasures.flatMap((erasure) => {
      const entry = held.get(erasedBy(erasure));
      const isDue = entry && !rights.upheld.has(erasure.hash) && binds(erasure, entry, rights);
      return isDue ? erasure.hash : [];
    });
  }

  /** As of the last `finish`. */
  of(record: Hash): Hash | undefined {
    return this.#known.get(record);
  }

  /** Gets the entries as they are now. Whatever was read from them before is to be dropped. */
  onDidErase(listener: (entries: Entry[]) => void): Disposable {
    return this.#erased.on(listener);
  }

  /** In place of the first `finish`, which would read every erasure to learn this. */
  resume({ erased, idle }: SettledErasures): void {
    erased.forEach(([record, erasure]) => this.#known.set(record, erasure));
    this.#named = new Set([...this.#known.keys(), ...idle]);
  }

  /**
   * Carries out those that are due: just recorded, imported, synced, or cut short by a crash.
   * Answers whether there were any.
   */
  finish(): Promise<boolean> {
    return this.#runs.run(async () => {
      const wipes = await this.#due();
      if (wipes.length === 0) {
        return false;
      }
      try {
        await this.store.erase(wipes);
        return true;
      } finally {
        // A store that has yet to rewrite its files may already answer without the content.
        const entries = await this.store.get(wipes.map(({ hash }) => hash));
        this.#erased.emit(entries.filter((entry) => entry.erased && !isErasure(entry)));
      }
    });
  }

  async #due(): Promise<Wipe[]> {
    const byRecord = await readErasures(this.#raw);
    this.#named = new Set(byRecord.keys());
    const rights = await this.#rights(byRecord.size > 0);
    const { erased, wipes, shared, owed } = await review(this.#raw, byRecord, this.home, rights);
    erased.forEach((erasure, record) => this.#known.set(record, erasure));
    this.#shared = shared;
    this.#owed = owed;
    return wipes;
  }

  #rights(isNeeded: boolean): Promise<Rights> | Rights {
    return isNeeded && this.store instanceof TrustedStore
      ? readRights(this.store.raw, this.store.members)
      : NO_RIGHTS;
  }
}
