import type { AgentView, ConversationView, RoomView } from '../../room/views';
import { isString, objectOf } from '../checks';

/** Names a conversation in this window. Plain data, so that it can be saved and passed around. */
export interface Address {
  /** The URI of the workspace folder. */
  room: string;
  scope: string;
}

export const isAddress = objectOf<Address>({ room: isString, scope: isString });

export function isSameAddress(one: Address | undefined, other: Address): boolean {
  return one?.room === other.room && one.scope === other.scope;
}

export function findConversation(
  view: RoomView | undefined,
  scope: string,
): { agent: AgentView; conversation: ConversationView } | undefined {
  for (const agent of view ? [...view.agents, ...view.formerAgents, ...view.knots] : []) {
    const conversation = agent.conversations.find((each) => each.scope === scope);
    if (conversation) {
      return { agent, conversation };
    }
  }
  return undefined;
}
