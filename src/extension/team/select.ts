import type { Address } from '../rooms/address';
import { agentsIn, type LocatedAgent } from '../rooms/agents';
import { isShell } from './party';
import type { TeamServices } from './services';

/**
 * Starts the agent, and shows its conversation or its terminal. Now and then the keyboard stays in
 * the list, because VS Code takes the focus back to a list that it redraws at that moment.
 */
export async function selectAgent(services: TeamServices, located: LocatedAgent): Promise<void> {
  const [address] = await Promise.all([
    services.lifecycle.start(located),
    services.tree.select(located),
  ]);
  await showPane(services, located, address);
}

/** Selects its row and shows its pane, and leaves a passive agent stopped. */
export async function revealAgent(services: TeamServices, located: LocatedAgent): Promise<void> {
  if (isShell(located) && located.agent.activation === 'active') {
    await services.lifecycle.start(located);
  }
  await visit(services, located);
}

/** Goes to the next or the previous agent, round the ends. Passing an agent does not start it. */
export async function stepToAgent(services: TeamServices, step: -1 | 1): Promise<void> {
  const { rooms, tree } = services;
  await rooms.opened();
  const agents = agentsIn(rooms.all);
  const place = agents.findIndex(({ agent }) => agent.id === tree.selectedAgent);
  const next = agents.at(place === -1 ? Math.min(step, 0) : (place + step) % agents.length);
  if (next) {
    await visit(services, next);
  }
}

export async function showPane(
  { panels, terminals }: TeamServices,
  located: LocatedAgent,
  address: Address | undefined,
): Promise<void> {
  if (address) {
    await panels.show(address);
  } else {
    terminals.of(located)?.show();
  }
}

async function visit(services: TeamServices, located: LocatedAgent): Promise<void> {
  const [address] = await Promise.all([
    restingConversation(located),
    services.tree.select(located),
  ]);
  if (address ?? services.terminals.of(located)) {
    await showPane(services, located, address);
  } else {
    // There is no pane yet. Enter then starts the agent.
    await services.tree.select(located, { focus: true });
  }
}

/** A conversation to show without starting the agent, which a startup prompt would. */
async function restingConversation(located: LocatedAgent): Promise<Address | undefined> {
  const { room, agent } = located;
  if (agent.current !== undefined) {
    return { room: room.id, scope: agent.current };
  }
  if (isShell(located) || agent.startupPrompt) {
    return undefined;
  }
  const client = await room.open();
  const { scope } = await client.run({ type: 'newConversation', agent: agent.id });
  return { room: room.id, scope };
}
