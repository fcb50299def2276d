import { rename, rm, writeFile } from 'node:fs/promises';
import type { Store } from '../../ledger/store';
import { newId } from '../ids';
import { exportChunks } from './export';

/** Answers with the number of records. An earlier file of that name stays until this one is whole. */
export async function exportToFile(
  store: Store,
  file: string,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (percent: number) => void },
): Promise<number> {
  const total = await store.count();
  const partial = `${file}.${newId()}.partial`;
  let written = 0;

  async function* texts(): AsyncGenerator<string> {
    for await (const { text, records } of exportChunks(store)) {
      yield text;
      written = records;
      onProgress(Math.floor((100 * records) / Math.max(1, total)));
    }
  }

  try {
    await writeFile(partial, texts(), { mode: 0o600, flush: true, signal });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  return written;
}
