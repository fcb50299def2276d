import { foldAll } from '../../ledger/folds/fold';
import { toolFold } from '../../ledger/folds/tool';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';

/** All that a call gave, where its row has only both ends. */
export async function readOutput(ledger: Ledger, scope: string, call: string): Promise<string> {
  await ledger.flush();
  const records = await readAll(ledger.store, { channel: scope, artifacts: [call] });
  const result = foldAll(toolFold, records)?.result;
  if (!result) {
    throw new Error('This conversation has no result of that call.');
  }
  return result.output;
}
