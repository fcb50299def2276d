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
    const seen = new Set(hashes);
    // The walk back from the heads ends where every branch has met what was seen.
    const open = new Set(this.heads.filter((head) => !seen.has(head)));
    const unseen: FileRecord[] = [];
    for (let index = this.records.length - 1; open.size > 0; index--) {
      const record = this.records[index] as FileRecord;
      const isUnseen = open.delete(record.hash);
      if (isUnseen) {
        unseen.push(record);
      }
      for (const parent of record.patch.parents) {
        if (isUnseen && !seen.has(parent)) {
          open.add(parent);
        } else {
          seen.add(parent);
          open.delete(parent);
        }
      }
    }
    return unseen.reverse();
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
