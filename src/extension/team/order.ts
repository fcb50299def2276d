import type { LocatedAgent } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';

// An order names only owners. The room puts each companion after its own.

/** The order with the agent one place up or down, unless it is at that end. */
export function orderAfterStep(located: LocatedAgent, step: -1 | 1): string[] | undefined {
  return orderWith(located, placeOf(located) + step);
}

/** The order in which `dragged` has taken the place of `target`, or else the last one. */
export function orderAfterDrop(dragged: LocatedAgent, target?: LocatedAgent): string[] | undefined {
  return orderWith(dragged, target ? placeOf(target) : ownersIn(dragged.room).length - 1);
}

export async function saveOrder(room: FolderRoom, agents: string[] | undefined): Promise<void> {
  if (agents) {
    const client = await room.open();
    await client.run({ type: 'orderAgents', agents });
  }
}

function orderWith(located: LocatedAgent, place: number): string[] | undefined {
  const owners = ownersIn(located.room);
  const from = placeOf(located);
  if (from === -1 || place === from || place < 0 || place >= owners.length) {
    return undefined;
  }
  owners.splice(place, 0, ...owners.splice(from, 1));
  return owners;
}

function placeOf({ room, agent }: LocatedAgent): number {
  return ownersIn(room).indexOf(agent.companionOf ?? agent.id);
}

function ownersIn(room: FolderRoom): string[] {
  const agents = room.view?.agents ?? [];
  return agents.filter(({ companionOf }) => companionOf === undefined).map(({ id }) => id);
}
