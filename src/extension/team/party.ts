import { SHELL_TYPE } from '../../ledger/shell-type';
import { agentsIn, type LocatedAgent } from '../rooms/agents';

export function isShell({ agent }: LocatedAgent): boolean {
  return agent.type === SHELL_TYPE;
}

export function isCompanion({ agent }: LocatedAgent): boolean {
  return agent.companionOf !== undefined;
}

export function companionsOf({ room, agent }: LocatedAgent): LocatedAgent[] {
  return agentsIn([room]).filter((each) => each.agent.companionOf === agent.id);
}

/** An agent and its companions. */
export function partyOf(located: LocatedAgent): LocatedAgent[] {
  return [located, ...companionsOf(located)];
}
