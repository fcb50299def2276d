import type { RoomParts } from '../parts';
import { findPeerConversation } from './find';

/** Whether a surface can show the conversation, be it this home's or a member's. */
export function isListed({ state, peers }: RoomParts, scope: string): boolean {
  return state.scopes.has(scope) || findPeerConversation(peers.views, scope) !== undefined;
}
