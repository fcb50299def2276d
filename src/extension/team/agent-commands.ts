import * as vscode from 'vscode';
import { register } from '../register-command';
import { chooseAgent, type AgentOrigin, type LocatedAgent } from '../rooms/agents';
import type { FormerAgentNode } from '../tree/nodes';
import { hasCommand } from './applies';
import { confirmRemoval, confirmRestart } from './confirmations';
import { chooseMarkdown } from './markdown';
import { orderAfterStep, saveOrder } from './order';
import { companionsOf } from './party';
import { revealAgent, selectAgent, showPane, stepToAgent } from './select';
import type { TeamServices } from './services';

type Action = (located: LocatedAgent) => Promise<void>;

/** The commands that act on one agent. From the palette, they ask which. */
export function registerAgentCommands(services: TeamServices): vscode.Disposable {
  const { rooms, terminals, lifecycle } = services;

  async function restart(located: LocatedAgent, options: { isFresh: boolean }): Promise<void> {
    if (await confirmRestart([located], options)) {
      await showPane(services, located, await lifecycle.restart(located, options));
    }
  }

  async function remove(located: LocatedAgent): Promise<void> {
    if (await confirmRemoval([located], companionsOf(located))) {
      await lifecycle.remove(located);
    }
  }

  const actions: Record<string, Action> = {
    selectAgent: (located) => selectAgent(services, located),
    revealAgent: (located) => revealAgent(services, located),
    newShellCompanion: async (located) =>
      (await import('./add')).newShellCompanion(services, located),
    duplicateAgent: async (located) => (await import('./add')).duplicateAgent(services, located),
    moveAgentUp: (located) => saveOrder(located.room, orderAfterStep(located, -1)),
    moveAgentDown: (located) => saveOrder(located.room, orderAfterStep(located, 1)),
    moveToWorkspace: async (located) => (await import('./move')).moveToWorkspace(services, located),
    openIn: async (located) => (await import('./open-in')).openIn(located),
    markdownFiles: chooseMarkdown,
    continueDelivery: (located) => tell('continueDelivery', located),
    deactivateAgent: (located) => lifecycle.deactivate(located),
    registerAgent: (located) => tell('registerAgent', located),
    restartAgent: (located) => restart(located, { isFresh: false }),
    restartWithNewConversation: (located) => restart(located, { isFresh: true }),
    removeAgent: remove,
  };

  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, action]) =>
      register(`quipu.${name}`, async (origin: AgentOrigin) => {
        const located = await chooseAgent(rooms, origin, hasCommand(name, terminals));
        return located && action(located);
      }),
    ),
    register('quipu.restoreAgent', async (row?: FormerAgentNode) =>
      (await import('./add')).restoreAgent(services, row),
    ),
    register('quipu.nextAgent', () => stepToAgent(services, 1)),
    register('quipu.previousAgent', () => stepToAgent(services, -1)),
  );
}

async function tell(
  type: 'continueDelivery' | 'registerAgent',
  { room, agent }: LocatedAgent,
): Promise<void> {
  const client = await room.open();
  await client.run({ type, agent: agent.id });
}
