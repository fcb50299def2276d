import type { FileRecord } from '../files/parts';

/**
 * Of one home's records of a file, oldest first, those of the folder that was last at it.
 *
 * In one folder each record follows all before it. But a second clone, or a ledger that was lost
 * and begun again, signs with the same key and starts a line of its own, about another disk.
 */
export function latestLineOf(records: FileRecord[]): FileRecord[] {
  const byHash = new Map(records.map((record) => [record.hash, record]));
  const followed = new Set(records.flatMap(({ patch }) => patch.parents));
  for (const end of records.filter(({ hash }) => !followed.has(hash)).reverse()) {
    const line = new Set([end.hash]);
    for (const hash of line) {
      byHash.get(hash)?.patch.parents.forEach((parent) => line.add(parent));
    }
    // One that still waits for its parents says nothing yet.
    if ([...line].every((hash) => byHash.has(hash))) {
      return records.filter(({ hash }) => line.has(hash));
    }
  }
  return [];
}
