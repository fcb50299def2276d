import * as vscode from 'vscode';
import type { AgentForms } from '../agent-editor/forms';
import { roomAt, type RoomOrigin } from '../agent-editor/origins';
import { setContext } from '../context-keys';
import { onDidChangeSetting, readUserSetting } from '../libraries/user-setting';
import { register } from '../register-command';
import { chooseAgent, type AgentOrigin } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { hasCommand } from '../team/applies';
import type { Terminals } from '../team/terminals';
import { BENCH_SETTING } from './setting';

export function registerBench(
  rooms: Rooms,
  terminals: Terminals,
  forms: AgentForms,
): vscode.Disposable {
  function forAgent(name: 'saveToBench' | 'benchAgent') {
    return async (origin: AgentOrigin): Promise<void> => {
      const located = await chooseAgent(rooms, origin, hasCommand(name, terminals));
      if (located) {
        await (await import('./save'))[name](located);
      }
    };
  }

  async function deploy(origin: RoomOrigin): Promise<void> {
    const room = await roomAt(rooms, origin);
    if (room) {
      await (await import('./deploy')).newFromBench(room, forms);
    }
  }

  tellMenus();
  return vscode.Disposable.from(
    register('quipu.saveToBench', forAgent('saveToBench')),
    register('quipu.benchAgent', forAgent('benchAgent')),
    register('quipu.newFromBench', deploy),
    onDidChangeSetting(BENCH_SETTING, tellMenus),
  );
}

/** A malformed entry counts, since the list is where the user hears of it. */
function tellMenus(): void {
  const bench = readUserSetting(BENCH_SETTING);
  setContext('quipu.hasBench', Array.isArray(bench) ? bench.length > 0 : bench !== undefined);
}
