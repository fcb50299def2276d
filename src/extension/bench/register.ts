import * as vscode from 'vscode';
import type { AgentForms } from '../agent-editor/forms';
import { roomAt, type RoomOrigin } from '../agent-editor/origins';
import { setContext } from '../context-keys';
import { onDidChangeSetting } from '../libraries/user-setting';
import { register } from '../register-command';
import { chooseAgent, type AgentOrigin, type LocatedAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { hasCommand } from '../team/applies';
import type { Terminals } from '../team/terminals';
import { newFromBench } from './deploy';
import { BENCH_SETTING } from './entries';
import { readBench } from './library';
import { benchAgent, saveToBench } from './save';

export function registerBench(
  rooms: Rooms,
  terminals: Terminals,
  forms: AgentForms,
): vscode.Disposable {
  function forAgent(name: string, act: (located: LocatedAgent) => Promise<void>) {
    return async (origin: AgentOrigin): Promise<void> => {
      const located = await chooseAgent(rooms, origin, hasCommand(name, terminals));
      if (located) {
        await act(located);
      }
    };
  }

  async function deploy(origin: RoomOrigin): Promise<void> {
    const room = await roomAt(rooms, origin);
    if (room) {
      await newFromBench(room, forms);
    }
  }

  tellMenus();
  return vscode.Disposable.from(
    register('quipu.saveToBench', forAgent('saveToBench', saveToBench)),
    register('quipu.benchAgent', forAgent('benchAgent', benchAgent)),
    register('quipu.newFromBench', deploy),
    onDidChangeSetting(BENCH_SETTING, tellMenus),
  );
}

/** A malformed entry counts, since the list is where the user hears of it. */
function tellMenus(): void {
  const { entries, problems } = readBench();
  const hasBench = entries.length + problems.length > 0;
  setContext('quipu.hasBench', hasBench);
}
