import { agentsIn, type LocatedAgent } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import { orderAfterStep } from './order';
import { isCompanion, isShell, partyOf } from './party';
import type { Terminals } from './terminals';

/**
 * Which commands apply to an agent, by name. The palette offers an agent by this table, and a row's
 * menu in package.json looks for the same names. A companion has only the first group.
 */
export function agentCommandsFor(located: LocatedAgent, terminals: Terminals): string[] {
  const { agent } = located;
  const isStarted = (each: LocatedAgent): boolean => terminals.presenceOf(each) !== 'stopped';
  const talks = !isShell(located);
  const forAll = {
    selectAgent: true,
    editAgent: true,
    openIn: true,
    reviewChanges: talks,
    removeAgent: true,
    continueDelivery: agent.mail.held > 0,
  };
  const forOwners = {
    newAgentConversation: talks,
    newCompanion: true,
    newShellCompanion: true,
    forkAgent: talks,
    duplicateAgent: true,
    moveAgentUp: orderAfterStep(located, -1) !== undefined,
    moveAgentDown: orderAfterStep(located, 1) !== undefined,
    moveToWorkspace: true,
    saveToBench: true,
    benchAgent: true,
    markdownFiles: agent.markdownFiles.length > 0,
    inspectAgent: true,
    deactivateAgent: partyOf(located).some(isStarted),
    registerAgent: talks && isStarted(located),
    restartAgent: true,
    restartWithNewConversation: talks,
  };
  return namesOf(isCompanion(located) ? forAll : { ...forAll, ...forOwners });
}

/** For `chooseAgent`, so that the palette offers a command for the agents whose menus have it. */
export function hasCommand(name: string, terminals: Terminals): (each: LocatedAgent) => boolean {
  return (each) => agentCommandsFor(each, terminals).includes(name);
}

/** Which of the commands about all the agents of a room apply. */
export function roomCommandsFor(room: FolderRoom, terminals: Terminals): string[] {
  const agents = agentsIn([room]);
  const hasStarted = agents.some((each) => terminals.presenceOf(each) !== 'stopped');
  return namesOf({
    restartAll: hasStarted,
    deactivateAll: hasStarted,
    closeAll: agents.length > 0,
    broadcast: agents.some((each) => !isShell(each)),
  });
}

function namesOf(table: Record<string, boolean>): string[] {
  return Object.keys(table).filter((name) => table[name]);
}
