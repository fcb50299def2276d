import type { AgentIdentity } from '../../ledger/agent';
import type { RoomParts } from '../parts';
import type { AgentView, ConversationView, Presence } from '../views';
import { workplaceOf } from './lookup';

export function describeAgent(
  { site, post, bulletin }: RoomParts,
  identity: AgentIdentity,
  conversations: ConversationView[],
  current: string | undefined,
): AgentView {
  const { id } = identity;
  return {
    ...identity,
    folder: workplaceOf(site.folder, identity).folder,
    presence: presenceOf(conversations, current),
    status: bulletin.statusOf(id),
    markdownFiles: bulletin.filesOf(id),
    mail: { waiting: post.waitingFor(id).length, held: post.heldFor(id).length },
    current,
    conversations,
  };
}

/** What needs the owner most decides. An old conversation's failure is not the agent's. */
function presenceOf(conversations: ConversationView[], current: string | undefined): Presence {
  const some = (test: (each: ConversationView) => boolean): boolean => conversations.some(test);
  if (some(({ activity }) => activity === 'waiting')) {
    return 'waiting';
  }
  if (some(({ activity, agent }) => activity === 'working' || agent.state === 'starting')) {
    return 'working';
  }
  if (some(({ scope, agent }) => scope === current && agent.state === 'blocked')) {
    return 'error';
  }
  return some(({ agent }) => agent.state === 'ready') ? 'idle' : 'stopped';
}
