import type { AgentView, ConversationView } from '../../room/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** A row of the agent list, which is also what its menu commands receive. */
export type TreeNode = FolderNode | UnavailableNode | AgentNode | ArchiveNode | ConversationNode;

interface NodeBase {
  /** The same across refreshes, so that selection and folding stay. */
  id: string;
  room: FolderRoom;
  parent?: TreeNode;
}

interface FolderNode extends NodeBase {
  kind: 'folder';
}

interface UnavailableNode extends NodeBase {
  kind: 'unavailable';
  cause: string;
}

interface AgentNode extends NodeBase {
  kind: 'agent';
  agent: AgentView;
}

/** Keeps an agent's archived conversations out of the way. */
interface ArchiveNode extends NodeBase {
  kind: 'archive';
  conversations: ConversationView[];
}

export interface ConversationNode extends NodeBase {
  kind: 'conversation';
  conversation: ConversationView;
}

export function rootNodes(rooms: Rooms): TreeNode[] {
  return rooms.all.length > 1
    ? rooms.all.map((room) => ({ kind: 'folder', id: room.id, room }))
    : rooms.all.flatMap((room) => roomNodes(room));
}

export function childNodes(parent: TreeNode): TreeNode[] {
  switch (parent.kind) {
    case 'folder':
      return roomNodes(parent.room, parent);
    case 'agent':
      return agentNodes(parent);
    case 'archive':
      return conversationNodes(parent, parent.conversations);
    default:
      return [];
  }
}

export function allNodes(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(childNodes(node))]);
}

function agentNodes(parent: AgentNode): TreeNode[] {
  const { id, room, agent } = parent;
  const listed = agent.conversations.filter(({ isArchived }) => !isArchived);
  const archived = agent.conversations.filter(({ isArchived }) => isArchived);
  const nodes = conversationNodes(parent, listed);
  if (archived.length > 0) {
    nodes.push({ kind: 'archive', id: `${id}/archive`, room, parent, conversations: archived });
  }
  return nodes;
}

function conversationNodes(parent: TreeNode, conversations: ConversationView[]): TreeNode[] {
  return conversations.map((conversation) => ({
    kind: 'conversation',
    id: `${parent.id}/${conversation.scope}`,
    room: parent.room,
    parent,
    conversation,
  }));
}

function roomNodes(room: FolderRoom, parent?: TreeNode): TreeNode[] {
  if (room.status.state === 'unavailable') {
    const { cause } = room.status;
    return [{ kind: 'unavailable', id: `${room.id}/unavailable`, room, parent, cause }];
  }
  return (room.view?.agents ?? []).map((agent) => ({
    kind: 'agent',
    id: `${room.id}/${agent.id}`,
    room,
    parent,
    agent,
  }));
}
