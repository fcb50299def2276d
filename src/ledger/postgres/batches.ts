import type { Entry, Hash } from '../record';
import { MAX_ROW_BYTES, toRow } from './row';

const BATCH_CHARACTERS = 8 * 1024 * 1024;

/** What one statement inserts. */
export interface Batch {
  entries: Entry[];
  /** An array of their rows. */
  json: string;
}

/** Whether a shared ledger can take the entry. `append` refuses a batch with one that it cannot. */
export function fitsDatabase(entry: Entry): boolean {
  return fits(JSON.stringify(toRow(entry)));
}

/** Keeps the order. A hash that comes again begins a new batch, to meet the row of the first. */
export function batchesOf(entries: Entry[]): Batch[] {
  const batches: { entries: Entry[]; rows: string[]; hashes: Set<Hash>; size: number }[] = [];
  for (const entry of entries) {
    const row = JSON.stringify(toRow(entry));
    if (!fits(row)) {
      throw new Error(`Record ${entry.hash} is too large for a shared ledger.`);
    }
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

function fits(row: string): boolean {
  return Buffer.byteLength(row) <= MAX_ROW_BYTES;
}
