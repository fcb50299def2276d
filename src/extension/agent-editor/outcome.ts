import { SHELL_TYPE, type AgentDetails } from '../../ledger/agent';
import { needsFreshStart } from '../../ledger/folds/roster';
import type { AgentView } from '../../room/views';

export interface Circumstances {
  /** It has a process or a terminal, or has given its process up only because it was idle. */
  isRunning: boolean;
  companions: AgentView[];
}

/** What `Lifecycle.edit` will do with these details, which are tidy and have an absolute folder. */
export function outcomeOfEdit(
  agent: AgentView,
  details: AgentDetails,
  { isRunning, companions }: Circumstances,
): string {
  const isFresh = needsFreshStart(agent, { ...details, id: agent.id });
  const isStopped = isRunning && (isFresh || agent.options !== details.options);
  const followers = companions
    .filter(({ folder }) => folder === agent.folder && folder !== details.folder)
    .map(({ name }) => name);
  return [
    isStopped ? howItStops(agent, details, isFresh) : howItStays(agent, details, isFresh),
    isStopped && agent.conversations.some(({ hasTurn }) => hasTurn) && 'Its turn is interrupted.',
    followers.length > 0 && `These companions move with it: ${followers.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function howItStops({ name, type }: AgentView, details: AgentDetails, isFresh: boolean): string {
  if (type === SHELL_TYPE) {
    return details.type === SHELL_TYPE
      ? `Saving restarts ${name} in a new terminal.`
      : `Saving closes the terminal of ${name}.`;
  }
  if (details.type === SHELL_TYPE) {
    return `Saving stops ${name}. Its conversations stay, to be read.`;
  }
  return isFresh
    ? `Saving restarts ${name} in a new conversation.`
    : `Saving restarts ${name}, and keeps its conversation.`;
}

function howItStays(agent: AgentView, details: AgentDetails, isFresh: boolean): string {
  const { name, current, command } = agent;
  if (details.type === SHELL_TYPE) {
    const later = command === details.command ? '' : ' The command runs when it next starts.';
    return `Saving does not restart ${name}.${later}`;
  }
  return isFresh && current !== undefined
    ? `${name} is not running. It will start in a new conversation.`
    : `Saving does not restart ${name}.`;
}
