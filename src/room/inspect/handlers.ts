import { processesOfShell } from '../../agents/inspect/processes';
import { endOne } from '../../agents/process/end-one';
import { isSameProcess } from '../../agents/process/system';
import { agentType } from '../../agents/types';
import { SHELL_TYPE } from '../../ledger/agent';
import type { TypeAmong } from '../command-type';
import type { CommandOf, Handlers } from '../commands';
import type { Session } from '../turn/session';
import { member } from '../team/lookup';
import type { WholeRoom } from '../whole-room';
import type { inspectCommandSchemas, ListedProcess, OwnServerState } from './commands';
import { listServers, listServerTools } from './servers';

type InspectCommand = TypeAmong<typeof inspectCommandSchemas>;

export function makeInspectHandlers(room: WholeRoom): Pick<Handlers, InspectCommand> {
  return {
    async inspectAgent(command) {
      const { id, type } = member(room.state, command.agent).identity;
      const processes = await processesOf(room, command);
      const subagents = sessionsOf(room, id).flatMap(({ agent }) => agent.insight.subagents);
      return {
        processes,
        ...(agentType(type).subagentOf && { subagents }),
        ...(type !== SHELL_TYPE && { ownServer: ownServerState(room, id) }),
      };
    },
    async terminateProcess(command) {
      const processes = await processesOf(room, command);
      if (!processes.some((each) => isSameProcess(each, command))) {
        const { name } = member(room.state, command.agent).identity;
        throw new Error(
          `Process ${command.pid} is not running under ${name}, so nothing was ended.`,
        );
      }
      await endOne(command);
    },
    listServers: ({ agent }) => listServers(room, agent),
    listServerTools: (command) => listServerTools(room, command),
  };
}

/** No root is among them, so none can be terminated. */
async function processesOf(
  room: WholeRoom,
  { agent, shell }: Pick<CommandOf<'inspectAgent'>, 'agent' | 'shell'>,
): Promise<ListedProcess[]> {
  if (member(room.state, agent).identity.type === SHELL_TYPE) {
    return shell === undefined ? [] : processesOfShell(shell);
  }
  const lists = sessionsOf(room, agent).map((session) => session.agent.insight.processes());
  return (await Promise.all(lists)).flat();
}

/** Each conversation of an agent may have a process of its own. */
function sessionsOf({ conversations }: WholeRoom, agent: string): Session[] {
  return conversations.of(agent).flatMap(({ session }) => session ?? []);
}

function ownServerState(room: WholeRoom, agent: string): OwnServerState {
  if (room.conversations.of(agent).some(({ scope }) => room.toolServer.hasHeardFrom(scope))) {
    return 'connected';
  }
  const isUnsupported = sessionsOf(room, agent).some((session) => !session.agent.takesTools);
  return isUnsupported ? 'unsupported' : 'offered';
}
