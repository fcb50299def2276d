import type { Row } from './rows';

const REASON = 'It was still open when its records were exported.';

/** Nothing here will ever end what an imported row leaves open, so it must not look live. */
export function asHistory(row: Row): Row {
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
          reason: REASON,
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
