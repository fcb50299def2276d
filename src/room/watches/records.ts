import type { Watch, WatchEnd } from '../../ledger/folds/watch';
import type { Ledger, Statement } from '../../ledger/ledger';
import { BY_QUIPU } from '../authors';

/** Does not wait for the disk. The room reports a failed write, and the ledger tries it again. */
export function record(ledger: Ledger, watch: Watch, statement: Statement, deed = BY_QUIPU): void {
  const { id: artifact, scope: channel, armed } = watch;
  const causes = [armed.hash, ...deed.causes];
  ledger.append({ ...statement, author: deed.author, channel, artifact, causes });
}

export function recordEnd(ledger: Ledger, watch: Watch, end: WatchEnd, deed = BY_QUIPU): void {
  record(ledger, watch, { verb: 'watch.disarmed', patch: { name: watch.name, ...end } }, deed);
}
