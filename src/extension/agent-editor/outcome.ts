import type { AgentDetails } from '../../ledger/agent';
import { needsFreshStart } from '../../ledger/folds/roster';
import { SHELL_TYPE } from '../../ledger/shell-type';
import type { AgentView } from '../../room/views';

export interface Circumstances {
  /** It has a process or a terminal, or has given its process up only because it was idle. */
  isRunning: boolean;
  companions: AgentView[];
}

/** What the room and `followShells` will do with tidy details that have an absolute folder. */
export function outcomeOfEdit(
  agent: AgentView,
  details: AgentDetails,
  { isRunning, companions }: Circumstances,
): string {
  const isFresh = needsFreshStart(agent, { ...details, id: agent.id });
  const hasOtherLaunch = agent.options !== details.options || agent.command !== details.command;
  const restarts = isRunning && (isFresh || hasOtherLaunch);
  const followers = companions
    .filter(({ folder }) => folder === agent.folder && folder !== details.folder)
    .map(({ name }) => name);
  return [
    restarts ? howItRestarts(agent, details, isFresh) : howItStays(agent, details, isFresh),
    restarts && agent.conversations.some(({ hasTurn }) => hasTurn) && 'Its turn is interrupted.',
    followers.length > 0 && `These companions move with it: ${followers.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function howItRestarts({ name }: AgentView, { type }: AgentDetails, isFresh: boolean): string {
  if (type === SHELL_TYPE) {
    return `Saving restarts ${name} in a new terminal.`;
  }
  return isFresh
    ? `Saving restarts ${name} in a new conversation.`
    : `Saving restarts ${name}, and keeps its conversation.`;
}

function howItStays(
  { name, current }: AgentView,
  { type }: AgentDetails,
  isFresh: boolean,
): string {
  return isFresh && current !== undefined && type !== SHELL_TYPE
    ? `${name} is not running. It will start in a new conversation.`
    : `Saving does not restart ${name}.`;
}
