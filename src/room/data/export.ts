import { everyEntryOf } from '../../ledger/members/trusted-store';
import { portable } from '../../ledger/portable';
import { scan } from '../../ledger/reader';
import type { Store } from '../../ledger/store';

const CHUNK_LENGTH = 64 * 1024;

export interface Chunk {
  /** Whole lines. */
  text: string;
  /** How many records this chunk and those before it hold. */
  records: number;
}

/** Every record as JSON Lines, each after its causes. One set of records always gives one text. */
export async function* exportChunks(store: Store): AsyncGenerator<Chunk> {
  let text = '';
  let records = 0;
  for await (const entry of scan(everyEntryOf(store))) {
    text += `${JSON.stringify(portable(entry))}\n`;
    records += 1;
    if (text.length >= CHUNK_LENGTH) {
      yield { text, records };
      text = '';
    }
  }
  yield { text, records };
}
