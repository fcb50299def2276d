import path from 'node:path';
import type { AgentIdentity } from '../../ledger/agent';
import { compare } from '../../ledger/folds/order';
import type { AgentProfile, ScopeState } from '../../ledger/folds/roster';
import type { Workplace } from '../../policy/standpoints';
import type { RoomState } from '../room-state';

/** The agents that are not removed, in the owner's order, each followed by its companions. */
export function members(state: RoomState): AgentProfile[] {
  const rank = ({ identity }: AgentProfile): number => {
    const index = state.order.indexOf(identity.id);
    return index === -1 ? state.order.length : index;
  };
  const all = [...state.agents.values()]
    .filter(({ isRemoved, identity }) => !isRemoved && !identity.knot)
    .sort((a, b) => rank(a) - rank(b) || compare(a.position, b.position));
  return all
    .filter(({ identity }) => identity.companionOf === undefined)
    .flatMap((agent) => [
      agent,
      ...all.filter(({ identity }) => identity.companionOf === agent.identity.id),
    ]);
}

/** An agent that is in the room and not removed. */
export function member(state: RoomState, id: string): AgentProfile {
  const agent = state.agents.get(id);
  if (!agent || agent.isRemoved) {
    throw new Error(
      agent ? `${agent.identity.name} has been removed.` : `This room has no agent "${id}".`,
    );
  }
  return agent;
}

export function companionsOf(state: RoomState, id: string): AgentIdentity[] {
  return members(state)
    .map(({ identity }) => identity)
    .filter(({ companionOf }) => companionOf === id);
}

/** The agent of a conversation, even if it has been removed. */
export function agentOf(state: RoomState, scope: string): AgentIdentity {
  const agent = state.agents.get(state.scopes.get(scope)?.agent ?? '');
  if (!agent) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  return agent.identity;
}

export function scopesOf(state: RoomState, id: string): ScopeState[] {
  return [...state.scopes.values()].filter(({ agent }) => agent === id);
}

/** The conversation that the agent goes on in when it is selected or gets a message. */
export function currentScope(
  state: RoomState,
  id: string,
  own = scopesOf(state, id),
): ScopeState | undefined {
  const freshSince = state.agents.get(id)?.freshSince ?? 0;
  const [latest] = own.toSorted((a, b) => b.enteredAt - a.enteredAt);
  return latest && !latest.isArchived && latest.enteredAt > freshSince ? latest : undefined;
}

export function workplaceOf(room: string, { folder, bounds = [] }: AgentIdentity): Workplace {
  return { folder: folder === undefined ? room : path.resolve(room, folder), bounds };
}

/** The folders that the agents work in, each once. */
export function agentFolders(state: RoomState, room: string): string[] {
  return [...new Set(members(state).map(({ identity }) => workplaceOf(room, identity).folder))];
}

/** The folder that the agent of a conversation works in. */
export function folderOf(
  { state, site }: { state: RoomState; site: { folder: string } },
  scope: string,
): string {
  return workplaceOf(site.folder, agentOf(state, scope)).folder;
}
