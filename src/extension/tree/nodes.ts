import { SHELL_TYPE } from '../../ledger/shell-type';
import type { AgentView, ConversationView } from '../../room/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { memberChildren, memberNodes, type MembersNode } from './member-nodes';

/** A row of the agent list, which is also what its menu commands receive. */
export type TreeNode =
  | PinnedNode
  | FolderNode
  | UnavailableNode
  | AgentNode
  | RemovedNode
  | FormerAgentNode
  | ArchiveNode
  | ConversationNode
  | MembersNode;

interface NodeBase {
  /** The same across refreshes, so that selection and folding stay. */
  id: string;
  room: FolderRoom;
  parent?: TreeNode;
}

/** Opens a page about all the rooms. */
export interface PinnedNode extends Partial<NodeBase> {
  kind: 'pinned';
  id: 'dashboard' | 'pullRequests';
}

export interface FolderNode extends NodeBase {
  kind: 'folder';
}

interface UnavailableNode extends NodeBase {
  kind: 'unavailable';
  cause: string;
}

export interface AgentNode extends NodeBase {
  kind: 'agent';
  agent: AgentView;
}

/** Keeps a room's removed agents out of the way. */
interface RemovedNode extends NodeBase {
  kind: 'removed';
  agents: AgentView[];
}

export interface FormerAgentNode extends NodeBase {
  kind: 'formerAgent';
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

const PINNED: TreeNode[] = [
  { kind: 'pinned', id: 'dashboard' },
  { kind: 'pinned', id: 'pullRequests' },
];

export function rootNodes(rooms: Rooms): TreeNode[] {
  const nodes: TreeNode[] =
    rooms.all.length > 1
      ? rooms.all.map((room) => ({ kind: 'folder', id: room.id, room }))
      : rooms.all.flatMap((room) => roomNodes(room));
  // VS Code shows its welcome only in place of a list with no rows at all.
  return nodes.length > 0 ? [...PINNED, ...nodes] : [];
}

export function childNodes(parent: TreeNode): TreeNode[] {
  switch (parent.kind) {
    case 'folder':
      return roomNodes(parent.room, parent);
    case 'removed':
      return parent.agents.map((agent) => {
        const id = `${parent.id}/${agent.id}`;
        return { kind: 'formerAgent', id, room: parent.room, parent, agent };
      });
    case 'agent':
    case 'formerAgent':
      return agentNodes(parent);
    case 'archive':
      return conversationNodes(parent, parent.conversations);
    case 'member':
    case 'memberAgent':
    case 'memberArchive':
      return memberChildren(parent);
    default:
      return [];
  }
}

export function allNodes(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(childNodes(node))]);
}

/** The row of the agent that a row is or belongs to, unless that agent has been removed. */
export function agentNodeOf(node: TreeNode | undefined): AgentNode | undefined {
  return !node || node.kind === 'agent' ? node : agentNodeOf(node.parent);
}

/** Only such an agent has its conversations on show from the start. */
export function isSoleTalker({ room }: AgentNode): boolean {
  return room.view?.agents.filter(({ type }) => type !== SHELL_TYPE).length === 1;
}

function agentNodes(parent: AgentNode | FormerAgentNode): TreeNode[] {
  const { id, room, agent } = parent;
  const listed = agent.conversations.filter(({ isArchived }) => !isArchived);
  const archived = agent.conversations.filter(({ isArchived }) => isArchived);
  const nodes = conversationNodes(parent, listed);
  if (archived.length > 0) {
    nodes.push({ kind: 'archive', id: `${id}/archive`, room, parent, conversations: archived });
  }
  return nodes;
}

function conversationNodes(
  parent: AgentNode | FormerAgentNode | ArchiveNode,
  conversations: ConversationView[],
): TreeNode[] {
  return conversations.map((conversation) => ({
    kind: 'conversation',
    id: `${parent.id}/${conversation.scope}`,
    room: parent.room,
    parent,
    conversation,
  }));
}

function roomNodes(room: FolderRoom, parent?: FolderNode): TreeNode[] {
  if (room.status.state === 'unavailable') {
    const { cause } = room.status;
    return [{ kind: 'unavailable', id: `${room.id}/unavailable`, room, parent, cause }];
  }
  const { agents = [], formerAgents = [] } = room.view ?? {};
  const nodes: TreeNode[] = agents.map((agent) => ({
    kind: 'agent',
    id: `${room.id}/${agent.id}`,
    room,
    parent,
    agent,
  }));
  if (formerAgents.length > 0) {
    nodes.push({ kind: 'removed', id: `${room.id}/removed`, room, parent, agents: formerAgents });
  }
  return [...nodes, ...memberNodes(room, parent)];
}
