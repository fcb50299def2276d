import { peersIn } from '../../room/peers/find';
import type { PeerAgentView, PeerConversationView, PeerView } from '../../room/peers/views';
import type { FolderRoom } from '../rooms/folder-room';

/** The rows of what runs on other members' machines. No command for an agent takes one. */
export type MembersNode = MemberNode | MemberAgentNode | MemberArchiveNode | MemberConversationNode;

interface NodeBase {
  id: string;
  room: FolderRoom;
  parent?: MembersNode | { kind: 'folder'; id: string; room: FolderRoom };
  peer: PeerView;
}

export interface MemberNode extends NodeBase {
  kind: 'member';
  isFormer: boolean;
}

export interface MemberAgentNode extends NodeBase {
  kind: 'memberAgent';
  agent: PeerAgentView;
}

interface MemberArchiveNode extends NodeBase {
  kind: 'memberArchive';
  conversations: PeerConversationView[];
}

export interface MemberConversationNode extends NodeBase {
  kind: 'memberConversation';
  conversation: PeerConversationView;
}

export function memberNodes(room: FolderRoom, parent: NodeBase['parent']): MemberNode[] {
  return peersIn(room.view).map((peer) => {
    const isFormer = !room.view?.peers?.includes(peer);
    const id = `${room.id}/member/${nameWith(peer.agents, peer.home)}`;
    return { kind: 'member', id, room, parent, peer, isFormer };
  });
}

export function memberChildren(parent: MembersNode): MembersNode[] {
  const { room, peer } = parent;
  const under = (name: string): NodeBase => ({ id: `${parent.id}/${name}`, room, parent, peer });
  const rowOf = (conversation: PeerConversationView): MembersNode => ({
    kind: 'memberConversation',
    ...under(`scope/${conversation.scope}`),
    conversation,
  });
  switch (parent.kind) {
    case 'member':
      return peer.agents.map((agent) => ({
        kind: 'memberAgent',
        ...under(nameWith(agent.conversations, agent.id)),
        agent,
      }));
    case 'memberAgent': {
      const all = parent.agent.conversations;
      const conversations = all.filter(({ isArchived }) => isArchived);
      const archive: MembersNode = { kind: 'memberArchive', ...under('archive'), conversations };
      const listed = all.filter(({ isArchived }) => !isArchived).map(rowOf);
      return conversations.length > 0 ? [...listed, archive] : listed;
    }
    case 'memberArchive':
      return parent.conversations.map(rowOf);
    case 'memberConversation':
      return [];
  }
}

/** VS Code leaves a row folded if it first drew it with no children, so such a row is another one. */
function nameWith(children: unknown[], name: string): string {
  return children.length > 0 ? name : `${name}/empty`;
}
