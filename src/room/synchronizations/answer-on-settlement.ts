import { describeCall } from '../../ledger/call-name';
import { approvalOf } from '../../ledger/folds/approval';
import { readAll } from '../../ledger/reader';
import type { Answer } from '../approvals';
import { newTurnId } from '../ids';
import { folderOf } from '../team/lookup';
import { denialPrompt, ownerSays } from '../turn/denials';
import type { Synchronization } from './synchronization';

/**
 * Gives the answer to the agent that waits for it. If none does any more, as after a restart, an
 * Allow starts a turn in which that exact call passes once, and a denial's reason one that passes
 * the reason on.
 */
export const answerOnSettlement: Synchronization = async (record, room) => {
  const { verb } = record;
  if (verb !== 'tool.approved' && verb !== 'tool.denied' && verb !== 'tool.cancelled') {
    return;
  }
  if (!room.approvals.deliver(record) && verb !== 'tool.cancelled') {
    await takeUp(record, room);
  }
  // The request may have held the queue.
  await room.state.caughtUp();
  room.conversations.get(record.channel).proceed();
};

async function takeUp(record: Answer, room: Parameters<Synchronization>[1]): Promise<void> {
  const { store, home } = room.ledger;
  const approval = approvalOf(await readAll(store, { home, artifacts: [record.target.artifact] }));
  if (!approval) {
    return;
  }
  const conversation = room.conversations.get(record.channel);
  const name = describeCall(approval.call, folderOf(room, record.channel));
  const turn = { id: newTurnId(home), cause: record.hash, guest: approval.guest };
  if (record.verb === 'tool.approved') {
    const { call } = approval;
    const isWatch = call.kind === 'shell' && call.watch !== undefined;
    const text = resumePrompt(isWatch ? `The tool "watch", for ${name}` : name);
    conversation.resume({ ...turn, text, after: 'approval' }, call);
  } else if (record.verb === 'tool.denied' && record.patch.reason) {
    const text = denialPrompt([{ name, reason: ownerSays(record.patch.reason) }]);
    conversation.enqueue({ ...turn, text, after: 'denial' });
  }
}

function resumePrompt(name: string): string {
  return [
    'You were interrupted while waiting for permission, and the call did not run.',
    'The owner has now approved it. Make exactly the same call again, then carry on with the task:',
    name,
  ].join('\n');
}
