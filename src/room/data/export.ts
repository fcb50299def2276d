import { scanWhole } from '../../ledger/members/trusted-store';
import { portable } from '../../ledger/portable';
import type { Store } from '../../ledger/store';
import { unfitForExport } from './unfit';

const CHUNK_LENGTH = 64 * 1024;

export interface Chunk {
  /** Whole lines. */
  text: string;
  /** How many records this chunk and those before it hold. */
  records: number;
  /** On the last chunk: how many synced records are unverified, or lack a cause or their content. */
  leftOut?: number;
}

/** Every record as JSON Lines, each after its causes. One set of records always gives one text. */
export async function* exportChunks(store: Store): AsyncGenerator<Chunk> {
  let text = '';
  let records = 0;
  const unfit = await unfitForExport(store);
  for await (const entry of scanWhole(store)) {
    if (unfit.has(entry.hash)) {
      continue;
    }
    text += `${JSON.stringify(portable(entry))}\n`;
    records += 1;
    if (text.length >= CHUNK_LENGTH) {
      yield { text, records };
      text = '';
    }
  }
  yield { text, records, leftOut: unfit.size };
}
