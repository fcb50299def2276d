import type { Interaction } from '../record';
import type { Row } from './rows';

const EXPORTED = 'It was still open when its records were exported.';
const PARTED = 'It was still open when its machine’s records stopped coming.';

/** Whether more can follow it: it was made here, or has been synced from a present member. */
export function mayGoOn({ imported, granted, importedFirst }: Interaction): boolean {
  return !imported || (granted !== undefined && !importedFirst);
}

/** Nothing here will ever end what an imported row leaves open, so it must not look live. */
export function asHistory(row: Row, isSynced: boolean): Row {
  switch (row.kind) {
    case 'message':
      return { ...row, isQueued: false };
    case 'tool': {
      if (row.status !== 'running' && row.status !== 'waiting') {
        return row;
      }
      const approval = row.approval && {
        ...row.approval,
        settlement: row.approval.settlement ?? {
          outcome: 'cancelled' as const,
          reason: isSynced ? PARTED : EXPORTED,
          time: row.approval.time,
        },
      };
      return { ...row, status: 'abandoned', approval };
    }
    case 'question':
      return row.status === 'open' ? { ...row, status: 'withdrawn' } : row;
    case 'shell': {
      const delivery = row.delivery === 'pending' ? 'discarded' : row.delivery;
      return { ...row, end: row.end ?? { outcome: 'interrupted' }, delivery };
    }
    default:
      return row;
  }
}
