import * as vscode from 'vscode';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { register } from '../register-command';
import { chooseAgent, type AgentOrigin } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { hasCommand } from '../team/applies';
import type { Terminals } from '../team/terminals';
import type { AgentForms } from './forms';
import { roomAt, type RoomOrigin } from './origins';

export function registerAgentEditor(
  rooms: Rooms,
  terminals: Terminals,
  forms: AgentForms,
): vscode.Disposable {
  async function add(origin: RoomOrigin): Promise<void> {
    const room = await roomAt(rooms, origin);
    if (room) {
      const wanted = room.settings.setting('quipu.defaultAgentType');
      const type = typeof wanted === 'string' ? wanted : 'claude';
      await forms.open(room, { kind: 'new' }, { name: '', type });
    }
  }

  async function edit(origin: AgentOrigin): Promise<void> {
    const located = await chooseAgent(rooms, origin);
    if (located) {
      const { room, agent } = located;
      await forms.open(room, { kind: 'edit', agent: agent.id }, agent);
    }
  }

  async function fork(origin: AgentOrigin, hasWorktree: boolean): Promise<void> {
    const located = await chooseAgent(rooms, origin, hasCommand('forkAgent', terminals));
    if (located) {
      const { room, agent } = located;
      const details = { ...agent, name: `${agent.name} fork` };
      await forms.open(room, { kind: 'fork', agent: agent.id }, details, { hasWorktree });
    }
  }

  async function addCompanion(origin: AgentOrigin): Promise<void> {
    const located = await chooseAgent(rooms, origin, hasCommand('newCompanion', terminals));
    if (located) {
      const { room, agent } = located;
      const details = { name: `${agent.name} companion`, type: SHELL_TYPE, folder: agent.folder };
      await forms.open(room, { kind: 'companion', agent: agent.id }, details);
    }
  }

  return vscode.Disposable.from(
    register('quipu.newAgent', add),
    register('quipu.editAgent', edit),
    register('quipu.forkAgent', (origin: AgentOrigin) => fork(origin, false)),
    register('quipu.forkIntoWorktree', (origin: AgentOrigin) => fork(origin, true)),
    register('quipu.newCompanion', addCompanion),
  );
}
