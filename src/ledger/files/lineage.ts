import type { Hash } from '../record';
import type { FileRecord } from './parts';

/** The records of one file, as a graph of parents. */
export class Lineage {
  /** Each after its parents. */
  readonly records: FileRecord[] = [];
  readonly #known = new Map<Hash, { record: FileRecord; depth: number }>();
  readonly #heads = new Set<Hash>();
  /** By a parent that has not come. */
  readonly #waiting = new Map<Hash, FileRecord[]>();

  /** The records that are nobody's parent. */
  get heads(): Hash[] {
    return [...this.#heads].sort();
  }

  get(hash: Hash): FileRecord | undefined {
    return this.#known.get(hash)?.record;
  }

  /** Calls back for each record whose parents are now here, with those that it does not follow. */
  add(arrival: FileRecord, onReady: (record: FileRecord, strangers: FileRecord[]) => void): void {
    const due = [arrival];
    for (const record of due) {
      const { parents } = record.patch;
      const lacking = parents.find((parent) => !this.#known.has(parent));
      if (lacking !== undefined) {
        this.#waiting.set(lacking, [...(this.#waiting.get(lacking) ?? []), record]);
      } else if (!this.#known.has(record.hash)) {
        onReady(record, this.since(parents));
        this.#link(record);
        due.push(...(this.#waiting.get(record.hash) ?? []));
        this.#waiting.delete(record.hash);
      }
    }
  }

  /** The records that are neither among these nor their ancestors. */
  since(hashes: Hash[]): FileRecord[] {
    if (this.heads.every((head) => hashes.includes(head))) {
      return [];
    }
    const seen = new Set(hashes);
    for (const hash of seen) {
      this.get(hash)?.patch.parents.forEach((parent) => seen.add(parent));
    }
    return this.records.filter(({ hash }) => !seen.has(hash));
  }

  /** In an order that follows parents, and is the same on every machine. */
  sorted<Each extends FileRecord>(records: Each[]): Each[] {
    return records.toSorted(
      (a, b) => this.#depthOf(a.hash) - this.#depthOf(b.hash) || (a.hash < b.hash ? -1 : 1),
    );
  }

  #link(record: FileRecord): void {
    const { parents } = record.patch;
    const depth = Math.max(0, ...parents.map((parent) => this.#depthOf(parent))) + 1;
    this.records.push(record);
    this.#known.set(record.hash, { record, depth });
    parents.forEach((parent) => this.#heads.delete(parent));
    this.#heads.add(record.hash);
  }

  #depthOf(hash: Hash): number {
    return this.#known.get(hash)?.depth ?? 0;
  }
}
