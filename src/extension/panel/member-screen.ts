import { findPeerConversation } from '../../room/peers/find';
import type { RoomView } from '../../room/views';
import type { ConversationScreen } from '../../webview/protocol';

/** The screen of a conversation that runs on another member's machine. Nothing on it needs you. */
export function memberScreen(
  room: string,
  view: RoomView,
  scope: string,
): ConversationScreen | undefined {
  const found = findPeerConversation(view, scope);
  if (!found) {
    return undefined;
  }
  const { peer, agent, conversation } = found;
  const { waitsFor, outgoing } = conversation;
  return {
    kind: 'conversation',
    room,
    folder: view.folder,
    agentId: agent.id,
    agentName: agent.name,
    agentNames: Object.fromEntries(peer.agents.map(({ id, name }) => [id, name])),
    host: { name: peer.name, whyReadOnly: agent.whyReadOnly, waitsFor, outgoing },
    isRemoved: false,
    canRewind: false,
    heldMessages: 0,
    conversation,
    approvals: [],
    questions: [],
    watches: [],
    conflicts: [],
    conflictCount: 0,
    ruleProblems: [],
    trouble: view.trouble,
  };
}
