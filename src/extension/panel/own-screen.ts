import type { RoomView } from '../../room/views';
import type { ConversationScreen } from '../../webview/protocol';
import { conflictsOf, MOST_CARDS } from '../conflicts/open-conflict';
import { canRewind } from '../rewind/applies';
import { findConversation } from '../rooms/address';

/** The screen of a conversation that runs on this machine. */
export function ownScreen(
  room: string,
  view: RoomView,
  scope: string,
): ConversationScreen | undefined {
  const found = findConversation(view, scope);
  if (!found) {
    return undefined;
  }
  const { agent, conversation } = found;
  const everyAgent = [...view.agents, ...view.formerAgents, ...view.knots];
  const conflicts = conflictsOf(view, scope);
  return {
    kind: 'conversation',
    room,
    folder: agent.folder,
    agentId: agent.id,
    agentName: agent.name,
    isDemo: agent.type === 'demo',
    agentNames: Object.fromEntries(everyAgent.map(({ id, name }) => [id, name])),
    isRemoved: view.formerAgents.includes(agent),
    canRewind: canRewind(view, agent),
    heldMessages: agent.mail.held,
    conversation,
    approvals: view.approvals.filter((approval) => approval.scope === scope),
    questions: view.questions.filter((question) => question.scope === scope),
    watches: view.watches.filter((watch) => watch.scope === scope),
    conflicts: conflicts.slice(0, MOST_CARDS),
    conflictCount: conflicts.length,
    ruleProblems: view.ruleProblems,
    trouble: view.trouble,
  };
}
