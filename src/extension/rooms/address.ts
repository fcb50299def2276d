import type { AgentView, ConversationView, RoomView } from '../../room/views';

/** Names a conversation in this window. Plain data, so that it can be saved and passed around. */
export interface Address {
  /** The URI of the workspace folder. */
  room: string;
  scope: string;
}

export function findConversation(
  view: RoomView | undefined,
  scope: string,
): { agent: AgentView; conversation: ConversationView } | undefined {
  for (const agent of view?.agents ?? []) {
    const conversation = agent.conversations.find((each) => each.scope === scope);
    if (conversation) {
      return { agent, conversation };
    }
  }
  return undefined;
}
