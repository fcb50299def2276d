import { SHELL_TYPE } from '../../ledger/agent';
import { agentOf, currentScope } from '../team/lookup';
import type { WholeRoom } from '../whole-room';
import type { Synchronization } from './synchronization';

/** Offers an agent its messages when one comes, and when the conversation that they wait for goes. */
export const deliverMail: Synchronization = async ({ verb, target, channel }, room) => {
  const { state } = room;
  if (verb === 'mail.sent' || verb === 'mail.released') {
    await state.caughtUp();
    const mail = state.openMail.get(target.artifact);
    if (mail && !mail.isHeld) {
      await offer(room, mail.to, { startsAgent: !mail.isBroadcast });
    }
  } else if (verb === 'scope.archived') {
    await state.caughtUp();
    await offer(room, agentOf(state, channel).id, { startsAgent: false });
  }
};

/** Its conversation takes them once it is idle. */
async function offer(
  { state, post, lifecycle, conversations }: WholeRoom,
  agent: string,
  { startsAgent }: { startsAgent: boolean },
): Promise<void> {
  const recipient = state.agents.get(agent);
  const canRead = recipient && !recipient.isRemoved && recipient.identity.type !== SHELL_TYPE;
  if (!canRead || post.dueFor(agent).length === 0) {
    return;
  }
  const current = currentScope(state, agent);
  const conversation = current && conversations.get(current.scope);
  if (conversation?.isRunning) {
    conversation.proceed();
  } else if (startsAgent || lifecycle.isRunning(agent)) {
    await lifecycle.startForMail(agent);
  }
}
