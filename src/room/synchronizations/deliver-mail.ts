import { SHELL_TYPE } from '../../ledger/agent';
import { currentScope } from '../team/lookup';
import type { Synchronization } from './synchronization';

/**
 * Offers a message to its recipient, whose conversation takes it once it is idle. A direct message
 * starts a stopped agent, and a broadcast waits for something else to.
 */
export const deliverMail: Synchronization = async (record, room) => {
  if (record.verb !== 'mail.sent' && record.verb !== 'mail.released') {
    return;
  }
  const { state, lifecycle, conversations } = room;
  await state.caughtUp();
  const mail = state.openMail.get(record.target.artifact);
  const recipient = mail && state.agents.get(mail.to);
  if (!recipient || mail.isHeld || recipient.isRemoved || recipient.identity.type === SHELL_TYPE) {
    return;
  }
  const current = currentScope(state, mail.to);
  const conversation = current && conversations.get(current.scope);
  if (conversation?.isRunning) {
    conversation.proceed();
  } else if (!mail.isBroadcast || lifecycle.isRunning(mail.to)) {
    await lifecycle.start(mail.to);
  }
};
