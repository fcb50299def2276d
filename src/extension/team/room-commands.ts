import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { register } from '../register-command';
import { agentsIn, type LocatedAgent } from '../rooms/agents';
import { pickRoom } from '../rooms/choose-room';
import type { FolderRoom } from '../rooms/folder-room';
import type { TreeNode } from '../tree/nodes';
import { roomCommandsFor } from './applies';
import { askForBroadcast } from './broadcast';
import { confirmRemoval, confirmRestart } from './confirmations';
import { isCompanion } from './party';
import type { TeamServices } from './services';

type Action = (agents: LocatedAgent[]) => Promise<void>;

/** The commands that act on all the agents of one room. */
export function registerRoomCommands(services: TeamServices): vscode.Disposable {
  const { panels, lifecycle, terminals } = services;

  async function restartAll(agents: LocatedAgent[]): Promise<void> {
    const started = agents.filter((each) => lifecycle.isStarted(each));
    if (await confirmRestart(started)) {
      await forEach(started, 'restart', async (located) => {
        const wasShown = panels.current?.scope === located.agent.current;
        const address = await lifecycle.restart(located);
        if (address && wasShown && address.scope !== located.agent.current) {
          await panels.show(address);
        }
      });
    }
  }

  async function closeAll(agents: LocatedAgent[]): Promise<void> {
    if (await confirmRemoval(agents)) {
      await forEach(ownersAmong(agents), 'remove', (each) => lifecycle.remove(each));
    }
  }

  function deactivateAll(agents: LocatedAgent[]): Promise<void> {
    return forEach(ownersAmong(agents), 'deactivate', (each) => lifecycle.deactivate(each));
  }

  async function broadcast(agents: LocatedAgent[]): Promise<void> {
    const message = await askForBroadcast(agents);
    if (!message) {
      return;
    }
    await forEach(message.recipients, 'reach', async (located) => {
      const [client, address] = await Promise.all([located.room.open(), lifecycle.start(located)]);
      if (address) {
        await client.run({ type: 'send', scope: address.scope, text: message.text });
      }
    });
  }

  const actions: Record<string, Action> = { restartAll, closeAll, deactivateAll, broadcast };
  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, action]) =>
      register(`quipu.${name}`, async (row?: TreeNode) => {
        // A button in the title bar is handed the focused row, whether or not it applies there.
        const fits = row?.kind === 'folder' && roomCommandsFor(row.room, terminals).includes(name);
        const room = fits ? row.room : await chooseRoomFor(services, name);
        return room && action(agentsIn([room]));
      }),
    ),
  );
}

/** One agent's failure does not hold up the others. All failures are reported together. */
async function forEach(
  agents: LocatedAgent[],
  verb: string,
  act: (located: LocatedAgent) => Promise<void>,
): Promise<void> {
  const outcomes = await Promise.all(
    agents.map((located) =>
      act(located).then(
        () => [],
        (error: unknown) => [`${located.agent.name}: ${messageOf(error)}`],
      ),
    ),
  );
  const failures = outcomes.flat();
  if (failures.length > 0) {
    const count = `${failures.length} of ${agents.length}`;
    throw new Error(`Could not ${verb} ${count} agents. ${failures.join(' ')}`);
  }
}

function ownersAmong(agents: LocatedAgent[]): LocatedAgent[] {
  return agents.filter((each) => !isCompanion(each));
}

async function chooseRoomFor(
  { rooms, terminals }: TeamServices,
  command: string,
): Promise<FolderRoom | undefined> {
  await rooms.opened();
  const fitting = rooms.all.filter((room) => roomCommandsFor(room, terminals).includes(command));
  return pickRoom(fitting, 'The agents of which folder?');
}
