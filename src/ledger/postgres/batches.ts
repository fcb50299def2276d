import type { Entry, Hash } from '../record';
import { excessOf } from './bounds';
import { toRow } from './row';

const BATCH_CHARACTERS = 8 * 1024 * 1024;

/** What one statement inserts. */
export interface Batch {
  entries: Entry[];
  /** An array of their rows. */
  json: string;
}

/** Whether a shared ledger can take the entry. `append` refuses a batch with one that it cannot. */
export function fitsDatabase(entry: Entry): boolean {
  return excessOf(toRow(entry)) === undefined;
}

/** Keeps the order. A hash that comes again begins a new batch, to meet the row of the first. */
export function batchesOf(entries: Entry[]): Batch[] {
  const batches: { entries: Entry[]; rows: string[]; hashes: Set<Hash>; size: number }[] = [];
  for (const entry of entries) {
    const columns = toRow(entry);
    const excess = excessOf(columns);
    if (excess) {
      throw new Error(`Record ${entry.hash} is too large for a shared ledger: it ${excess}.`);
    }
    const row = JSON.stringify(columns);
    let batch = batches.at(-1);
    if (!batch || batch.hashes.has(entry.hash) || batch.size + row.length > BATCH_CHARACTERS) {
      batch = { entries: [], rows: [], hashes: new Set(), size: 0 };
      batches.push(batch);
    }
    batch.entries.push(entry);
    batch.rows.push(row);
    batch.hashes.add(entry.hash);
    batch.size += row.length;
  }
  return batches.map((batch) => ({ entries: batch.entries, json: `[${batch.rows.join(',')}]` }));
}
