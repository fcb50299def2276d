import type { AgentView, ConversationView, RoomView } from '../../room/views';
import type { FolderRoom } from './folder-room';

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

/** The latest one that is not archived. */
export function latestConversation(room: FolderRoom): Address | undefined {
  const [latest] = (room.view?.agents ?? [])
    .flatMap((agent) => agent.conversations)
    .filter((conversation) => !conversation.isArchived)
    .sort((a, b) => b.time - a.time);
  return latest && { room: room.id, scope: latest.scope };
}
