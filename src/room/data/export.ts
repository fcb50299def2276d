import { scan } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import type { Store } from '../../ledger/store';

const CHUNK_LENGTH = 64 * 1024;
const LOCAL_FIELDS = ['seq', 'imported', 'erased'];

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
  for await (const entry of scan(store)) {
    text += `${JSON.stringify(portable(entry))}\n`;
    records += 1;
    if (text.length >= CHUNK_LENGTH) {
      yield { text, records };
      text = '';
    }
  }
  yield { text, records };
}

/** Without what is true only of one store: when and how the record came, and what was erased. */
export function portable(entry: Entry): Entry {
  const fields = Object.entries(entry).filter(([field]) => !LOCAL_FIELDS.includes(field));
  return Object.fromEntries(fields) as Entry;
}
