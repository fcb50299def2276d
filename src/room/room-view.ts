import { groupBy } from '../common/group-by';
import { compare } from '../ledger/folds/order';
import type { AgentProfile, ScopeState } from '../ledger/folds/roster';
import { describeMembers } from './members/views';
import { byPosition, queueOf } from './queue-view';
import { describeAgent } from './team/agent-view';
import { currentScope, members } from './team/lookup';
import type { AgentView, ConversationView, RoomView } from './views';
import { describeWatches } from './watches/views';
import type { WholeRoom } from './whole-room';

/** Lays the room's folds out for a surface, beside the state of each conversation's process. */
export function describeRoom(room: WholeRoom): RoomView {
  const { state, conversations } = room;
  const approvals = [...state.openApprovals.values()].sort(
    (a, b) => a.time - b.time || a.id.localeCompare(b.id),
  );
  const questions = [...state.openQuestions.values()].sort(byPosition);
  const waiting = new Set([...approvals, ...questions].map(({ scope }) => scope));
  const turns = [...state.openTurns.values()];
  const scopes = groupBy([...state.scopes.values()], ({ agent }) => agent);

  function describeConversation(scopeState: ScopeState): ConversationView {
    const { scope, title, position, isArchived = false } = scopeState;
    const own = turns.filter((turn) => turn.scope === scope);
    const queue = queueOf(own, waiting.has(scope));
    const hasTurn = own.length > queue.length;
    const busyness = hasTurn ? 'working' : 'idle';
    const activity = waiting.has(scope) ? 'waiting' : busyness;
    const agent = conversations.agentStateOf(scope);
    return { scope, title, time: position.time, isArchived, activity, hasTurn, queue, agent };
  }

  function describe({ identity, isImported }: AgentProfile): AgentView {
    const own = scopes.get(identity.id) ?? [];
    const current = currentScope(state, identity.id, own)?.scope;
    const views = own.toSorted(byPosition).reverse().map(describeConversation);
    return { ...describeAgent(room, identity, views, current), isImported };
  }

  const removed = [...state.agents.values()].filter(
    (each) => each.isRemoved && !each.identity.knot,
  );
  return {
    folder: room.site.folder,
    agents: members(state).map(describe),
    formerAgents: removed.sort(byPosition).map(describe),
    knots: [...state.agents.values()]
      .filter(({ identity }) => identity.knot)
      .sort(byPosition)
      .map(describe),
    members: describeMembers(room.ledger),
    ...room.peers.views,
    approvals,
    questions,
    watches: describeWatches(room.watches.book.all),
    conflicts: room.conflicts.views,
    remembered: [...state.remembered.values()].sort(compare),
    pullRequests: [...state.pullRequests.values()].sort(byPosition).reverse(),
    notesRevision: room.knowledge.revision,
    noteClashes: room.knowledge.clashes,
    ruleProblems: room.permissions.problems,
  };
}
