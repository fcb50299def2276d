import { findPeerConversation } from '../../src/room/peers/find';
import type { Peer } from '../support/peers';
import { Chat, until } from '../support/room';

/** Another's conversation as a peer's view has it just now. */
export function seenBy(peer: Peer, { scope }: { scope: string }) {
  return findPeerConversation(peer.view, scope)?.conversation;
}

/** Takes the host's records, and watches its conversation from this side. */
export async function follow(peer: Peer, host: Peer, chat: { scope: string }): Promise<Chat> {
  await peer.pull(host);
  await until(() => seenBy(peer, chat));
  return Chat.watch(peer.room, chat.scope);
}
