import type { RoomParts } from '../parts';
import { findPeerConversation } from '../peers/find';
import { agentOf, folderOf } from '../team/lookup';

/** What it takes to put a conversation into words. */
export interface Setting {
  title?: string;
  agentName: string;
  /** Paths inside it are shortened. */
  folder: string;
  /** The member on whose machine it runs, if not on this one. */
  member?: string;
}

export function settingOf(parts: RoomParts, scope: string): Setting {
  const { state, peers, site } = parts;
  const found = state.scopes.has(scope) ? undefined : findPeerConversation(peers.views, scope);
  if (found) {
    const { peer, agent, conversation } = found;
    const { title } = conversation;
    return { title, agentName: agent.name, folder: site.folder, member: peer.name };
  }
  const { title } = state.scopes.get(scope) ?? {};
  return { title, agentName: agentOf(state, scope).name, folder: folderOf(parts, scope) };
}
