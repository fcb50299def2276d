import type { Call } from '../../ledger/call';
import { describeCall } from '../../ledger/call-name';
import { approvalOf } from '../../ledger/folds/approval';
import { readAll } from '../../ledger/reader';
import { newTurnId } from '../ids';
import type { Synchronization } from './synchronization';

/**
 * Gives the answer to the agent that waits for it. If none does any more, as after a restart, an
 * Allow starts a turn in which that exact call passes once.
 */
export const answerOnSettlement: Synchronization = async (record, room) => {
  const { verb } = record;
  if (verb !== 'tool.approved' && verb !== 'tool.denied' && verb !== 'tool.cancelled') {
    return;
  }
  if (room.approvals.deliver(record) || verb !== 'tool.approved') {
    return;
  }
  const { store, home } = room.ledger;
  const approval = approvalOf(await readAll(store, { home, artifacts: [record.target.artifact] }));
  if (approval) {
    const text = resumePrompt(approval.call, room.site.folder);
    room.conversations
      .get(record.channel)
      .resume({ id: newTurnId(), text, cause: record.hash, after: 'approval' }, approval.call);
  }
};

function resumePrompt(call: Call, folder: string): string {
  return [
    'You were interrupted while waiting for permission, and the call did not run.',
    'The owner has now approved it. Make exactly the same call again, then carry on with the task:',
    describeCall(call, folder),
  ].join('\n');
}
