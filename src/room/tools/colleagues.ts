import { COSTS, SHELL_TYPE, type AgentIdentity } from '../../ledger/agent';
import { describeRoom } from '../room-view';
import type { AgentView } from '../views';
import type { Caller } from './tool';

/** The agents that the caller can see. A companion deals only with its agent, and those that it creates. */
export function colleaguesOf({ room, agent: self }: Caller): AgentView[] {
  const dealsWith = (one: AgentIdentity, other: AgentIdentity): boolean =>
    one.companionOf === undefined || one.companionOf === other.id || other.creator === one.id;
  return describeRoom(room).agents.filter(
    (other) => other.id !== self.id && dealsWith(self, other) && dealsWith(other, self),
  );
}

/** By its id, or by a name that only one has. */
export function findColleague(caller: Caller, wanted: string): AgentView {
  const all = colleaguesOf(caller);
  const byId = all.filter(({ id }) => id === wanted);
  const [found, ...namesakes] =
    byId.length > 0 ? byId : all.filter((each) => isNamed(each, wanted));
  if (found && namesakes.length === 0) {
    return found;
  }
  if (found) {
    throw new Error(
      `Several agents are named "${wanted}". Use an id: ${listOf([found, ...namesakes])}.`,
    );
  }
  if (wanted === caller.agent.id || isNamed(caller.agent, wanted)) {
    throw new Error(`"${wanted}" is you.`);
  }
  const choices = all.length > 0 ? `Choose from ${listOf(all)}.` : 'You are the only one here.';
  throw new Error(`No agent that you can reach is called "${wanted}". ${choices}`);
}

export function canTalk({ type }: AgentView): boolean {
  return type !== SHELL_TYPE;
}

/** Idle ones, then others that run, then the rest; among equals the cheaper. */
export function byAvailability(a: AgentView, b: AgentView): number {
  const readiness = ({ presence }: AgentView): number =>
    ['idle', 'working', 'waiting', 'stopped', 'error'].indexOf(presence);
  const price = ({ cost = 'medium' }: AgentView): number => COSTS.indexOf(cost);
  return readiness(a) - readiness(b) || price(a) - price(b) || a.name.localeCompare(b.name);
}

/** What one agent is told of another. */
export function cardOf(agent: AgentView): object {
  const { id, name, type, folder, presence, status, description } = agent;
  const { capabilities = [], cost = 'medium' } = agent;
  return { id, name, type, folder, state: presence, status, description, capabilities, cost };
}

function isNamed({ name }: Pick<AgentIdentity, 'name'>, wanted: string): boolean {
  return name.toLowerCase() === wanted.trim().normalize().toLowerCase();
}

function listOf(agents: AgentView[]): string {
  return agents.map(({ id, name }) => `${name} (${id})`).join(', ');
}
