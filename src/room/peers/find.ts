import type { RoomView } from '../views';
import type { PeerAgentView, PeerConversationView, PeerView } from './views';

type Views = Pick<RoomView, 'peers' | 'formerPeers'>;

/** A member's conversation, with all that it belongs to. */
export interface PeerConversation {
  peer: PeerView;
  agent: PeerAgentView;
  conversation: PeerConversationView;
}

/** Former members too. */
export function peersIn(views: Views | undefined): PeerView[] {
  return [...(views?.peers ?? []), ...(views?.formerPeers ?? [])];
}

export function peerConversationsIn(views: Views | undefined): PeerConversation[] {
  return peersIn(views).flatMap((peer) =>
    peer.agents.flatMap((agent) =>
      agent.conversations.map((conversation) => ({ peer, agent, conversation })),
    ),
  );
}

export function findPeerConversation(
  views: Views | undefined,
  scope: string,
): PeerConversation | undefined {
  return peerConversationsIn(views).find(({ conversation }) => conversation.scope === scope);
}
