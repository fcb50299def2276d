import {
  findPeerConversation,
  peerConversationsIn,
  type PeerConversation,
} from '../../room/peers/find';
import type { AgentView, ConversationView } from '../../room/views';
import { showError } from '../show-error';
import { findConversation, type Address } from './address';
import type { FolderRoom } from './folder-room';
import type { Rooms } from './rooms';

/** A conversation as it is just now, with all that it belongs to. */
export interface Located {
  address: Address;
  room: FolderRoom;
  agent: AgentView;
  conversation: ConversationView;
}

export function locate(rooms: Rooms, address: Address | undefined): Located | undefined {
  const room = address && rooms.get(address.room);
  const found = room && findConversation(room.view, address.scope);
  return found && { address, room, ...found };
}

/** The same for one that runs on another member's machine, and can only be read from here. */
export type LocatedElsewhere = PeerConversation & Pick<Located, 'address' | 'room'>;

export function locateElsewhere(
  rooms: Rooms,
  address: Address | undefined,
): LocatedElsewhere | undefined {
  const room = address && rooms.get(address.room);
  const found = room && findPeerConversation(room.view, address.scope);
  return found && { address, room, ...found };
}

export function conversationsElsewhere(rooms: readonly FolderRoom[]): LocatedElsewhere[] {
  return rooms.flatMap((room) =>
    peerConversationsIn(room.view).map((found) => {
      const address = { room: room.id, scope: found.conversation.scope };
      return { address, room, ...found };
    }),
  );
}

/** Newest first. Those of removed agents come only if asked for. */
export function conversationsIn(
  rooms: readonly FolderRoom[],
  { withFormer = false } = {},
): Located[] {
  const agentsOf = ({ view }: FolderRoom): AgentView[] =>
    view ? [...view.agents, ...(withFormer ? view.formerAgents : [])] : [];
  return rooms
    .flatMap((room) => agentsOf(room).map((agent) => ({ room, agent })))
    .flatMap(({ room, agent }) =>
      agent.conversations.map((conversation) => {
        const address = { room: room.id, scope: conversation.scope };
        return { address, room, agent, conversation };
      }),
    )
    .sort((a, b) => b.conversation.time - a.conversation.time);
}

/** The latest one that is not archived. */
export function latestConversation(room: FolderRoom): Address | undefined {
  return conversationsIn([room]).find(({ conversation }) => !conversation.isArchived)?.address;
}

/** An agent by its id, or the room's agent of a type. With neither, that of the default type. */
export interface Partner {
  agent?: string;
  agentType?: string;
}

/** Opens a conversation without showing it. */
export async function openConversation(room: FolderRoom, partner: Partner = {}): Promise<Address> {
  const client = await room.open();
  // Choosing among agents grants nothing, so this window's default goes before another holder's.
  const preferred = client.isHolder ? undefined : room.settings.setting('quipu.defaultAgentType');
  const agentType = partner.agentType ?? (typeof preferred === 'string' ? preferred : undefined);
  const { scope } = await client.run({ type: 'newConversation', agent: partner.agent, agentType });
  // The agent starts while the user writes; the panel shows how that goes.
  client.run({ type: 'start', scope }).catch(showError);
  return { room: room.id, scope };
}

export function titleOf({ title }: ConversationView): string {
  return title ?? 'New conversation';
}

/** The agent's name, and its folder where the window has several. */
export function nameAgent(rooms: Rooms, located: Located | LocatedElsewhere): string {
  const { agent, room } = located;
  const name = 'peer' in located ? `${located.peer.name}’s ${agent.name}` : agent.name;
  return rooms.all.length > 1 ? `${name} in ${room.folder.name}` : name;
}
