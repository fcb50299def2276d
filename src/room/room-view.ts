import { compare } from '../ledger/folds/order';
import type { AgentProfile, ScopeState } from '../ledger/folds/roster';
import type { TurnState } from '../ledger/folds/turn';
import { previewOf } from '../ledger/folds/turn-rows';
import { describeMembers } from './members/views';
import { describeAgent } from './team/agent-view';
import { members } from './team/lookup';
import type { AgentView, ConversationView, QueuedMessage, RoomView } from './views';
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
  const scopes = [...state.scopes.values()].sort(byPosition).reverse();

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
    const own = scopes.filter(({ agent }) => agent === identity.id);
    return { ...describeAgent(room, identity, own.map(describeConversation)), isImported };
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
    approvals,
    questions,
    watches: describeWatches(room.watches.book.all),
    conflicts: room.conflicts.views,
    remembered: [...state.remembered.values()].sort(compare),
    pullRequests: [...state.pullRequests.values()].sort(byPosition).reverse(),
    notesRevision: room.knowledge.revision,
    ruleProblems: room.permissions.problems,
  };
}

/** A message with nothing to wait for is about to be prompted, and does not count as queued. */
function queueOf(turns: TurnState[], isHeld: boolean): QueuedMessage[] {
  const unprompted = turns
    .flatMap((turn) => (turn.message && !turn.prompt ? { turn, position: turn.message } : []))
    .sort(byPosition);
  const isBusy = isHeld || unprompted.length < turns.length;
  return unprompted
    .slice(isBusy ? 0 : 1)
    .map(({ turn: { id, text, attachments }, position: message }) => ({
      turn: id,
      text,
      attachments: attachments.map(previewOf),
      speaker: message.patch.speaker,
      source: message.patch.source,
    }));
}

function byPosition(a: Pick<ScopeState, 'position'>, b: Pick<ScopeState, 'position'>): number {
  return compare(a.position, b.position);
}
