import type { PeerAgentView, PeerConversationView, PeerView, PeerViews } from './views';

/** A member's conversation, with all that it belongs to. */
export interface PeerConversation {
  peer: PeerView;
  agent: PeerAgentView;
  conversation: PeerConversationView;
}

/** Former members too. */
export function peersIn(views: PeerViews | undefined): PeerView[] {
  return [...(views?.peers ?? []), ...(views?.formerPeers ?? [])];
}

export function peerConversationsIn(views: PeerViews | undefined): PeerConversation[] {
  return peersIn(views).flatMap((peer) =>
    peer.agents.flatMap((agent) =>
      agent.conversations.map((conversation) => ({ peer, agent, conversation })),
    ),
  );
}

export function findPeerConversation(
  views: PeerViews | undefined,
  scope: string,
): PeerConversation | undefined {
  return peerConversationsIn(views).find(({ conversation }) => conversation.scope === scope);
}
