import { Serial } from '../../common/serial';
import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import type { News } from '../views';
import type { dataCommandSchemas, ImportProgress } from './commands';
import { importFile } from './import';
import { readTurnRows } from './turn-rows';

type DataCommand = TypeAmong<typeof dataCommandSchemas>;

export function makeDataHandlers(
  { ledger, state, site, closing }: RoomParts,
  tell: (news: News) => void,
): Pick<Handlers, DataCommand> {
  const imports = new Serial();
  const cancellers = new Map<string, AbortController>();

  return {
    async importLedger({ id, ...source }) {
      const canceller = new AbortController();
      const signal = AbortSignal.any([closing, canceller.signal]);
      const onProgress = (progress: ImportProgress): void =>
        tell({ type: 'importing', id, ...progress });
      cancellers.set(id, canceller);
      try {
        const job = { ...source, scratch: site.scratch, signal, onProgress };
        const outcome = await imports.run(() => importFile(ledger, job));
        await state.caughtUp();
        return outcome;
      } finally {
        cancellers.delete(id);
      }
    },
    cancelImport({ id }) {
      cancellers.get(id)?.abort(new Error('The import was cancelled.'));
      return Promise.resolve(undefined);
    },
    turnRows: ({ turn }) => readTurnRows(ledger.store, turn),
  };
}
