import { compare } from '../ledger/folds/order';
import type { RoomState } from './room-state';
import type { AgentState, ConversationView, RoomView } from './views';

/** Lays the room's folds out for a surface, beside the state of each conversation's process. */
export function describeRoom(
  state: RoomState,
  agentStateOf: (scope: string) => AgentState,
): Pick<RoomView, 'agents' | 'approvals' | 'remembered'> {
  const approvals = [...state.openApprovals.values()].sort(
    (a, b) => a.time - b.time || a.id.localeCompare(b.id),
  );
  const waiting = new Set(approvals.map(({ scope }) => scope));
  const working = new Set([...state.openTurns.values()].map(({ scope }) => scope));
  const scopes = [...state.scopes.values()].sort((a, b) => compare(b.position, a.position));

  function describeConversation(scope: string, title?: string): ConversationView {
    const hasTurn = working.has(scope);
    const busyness = hasTurn ? 'working' : 'idle';
    const activity = waiting.has(scope) ? 'waiting' : busyness;
    return { scope, title, activity, hasTurn, agent: agentStateOf(scope) };
  }

  const agents = [...state.agents.values()]
    .sort((a, b) => compare(a.position, b.position))
    .map(({ id, name, type }) => ({
      id,
      name,
      type,
      conversations: scopes
        .filter(({ agent }) => agent === id)
        .map(({ scope, title }) => describeConversation(scope, title)),
    }));
  return { agents, approvals, remembered: [...state.remembered.values()].sort(compare) };
}
