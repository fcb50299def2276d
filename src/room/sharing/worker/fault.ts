import { messageOf } from '../../../common/errors';
import { DatabaseFailure } from '../../../ledger/postgres/failure';
import type { Fault } from '../protocol';

export function faultOf(error: unknown): Fault {
  const needsFix =
    error instanceof DatabaseFailure && error.kind !== 'unreachable' && error.kind !== 'busy';
  return { message: messageOf(error), needsFix };
}
