// A process that drives one store. It takes an `Order` at a time, and answers with an `Outcome`.
import { messageOf } from '../../../src/common/errors';
import type { Entry } from '../../../src/ledger/record';
import { openSqliteStore } from '../../../src/ledger/sqlite/sqlite-store';
import type { Store } from '../../../src/ledger/store';

export type Order =
  | { type: 'open'; directory: string; dist: string; readOnly?: boolean; recordsPerVolume?: number }
  | { type: 'append'; entries: Entry[] }
  | { type: 'count' }
  | { type: 'close' }
  | { type: 'leaveRoot' };

export interface Outcome {
  error?: string;
  count?: number;
  warnings: string[];
}

const NOBODY = 65534;
const warnings: string[] = [];
const log = {
  info: console.error,
  trace: console.error,
  warn: (text: string) => warnings.push(text),
};
let store: Store;

async function obey(order: Order): Promise<number | undefined> {
  switch (order.type) {
    case 'open':
      store = await openSqliteStore({ ...order, log });
      break;
    case 'append':
      await store.append(order.entries);
      break;
    case 'count':
      return (await store.query({ limit: 100_000 })).length;
    case 'close':
      await store.close();
      break;
    case 'leaveRoot':
      if (process.getuid?.() === 0) {
        process.setuid?.(NOBODY);
      }
      break;
  }
  return undefined;
}

function answer(outcome: Omit<Outcome, 'warnings'>): void {
  process.send?.({ ...outcome, warnings: warnings.splice(0) });
}

process.on('message', (order: Order) => {
  obey(order).then(
    (count) => answer({ count }),
    (error: unknown) => answer({ error: messageOf(error) }),
  );
});
