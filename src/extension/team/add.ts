import * as vscode from 'vscode';
import { agentDetailsSchema, type AgentDetails } from '../../ledger/agent';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { pickText } from '../pick-text';
import { agentsIn, chooseAgent, type LocatedAgent } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import type { FormerAgentNode } from '../tree/nodes';
import { revealAgent, selectAgent } from './select';
import type { TeamServices } from './services';

/** Leaves room for a suffix within the longest name that a room takes. */
const STEM_LENGTH = 64;

/** A copy of its details, without its conversation or its companions. */
export async function duplicateAgent(services: TeamServices, source: LocatedAgent): Promise<void> {
  const details = { ...agentDetailsSchema.parse(source.agent), name: nameAfter(source, 'copy') };
  const copy = await add(services.rooms, source.room, details);
  if (copy) {
    await revealAgent(services, copy);
  }
}

export async function newShellCompanion(
  services: TeamServices,
  owner: LocatedAgent,
): Promise<void> {
  const { id, folder } = owner.agent;
  const details = { name: nameAfter(owner, 'shell'), type: SHELL_TYPE, folder };
  const companion = await add(services.rooms, owner.room, details, id);
  if (companion) {
    await selectAgent(services, companion);
  }
}

/** Puts a removed agent back in the list, stopped. */
export async function restoreAgent(
  { rooms, tree }: TeamServices,
  row?: FormerAgentNode,
): Promise<void> {
  const former = row ?? (await chooseFormerAgent(rooms));
  if (former) {
    const client = await former.room.open();
    await client.run({ type: 'restoreAgent', agent: former.agent.id });
    await tree.select(former);
  }
}

async function add(
  rooms: Rooms,
  room: FolderRoom,
  details: AgentDetails,
  companionOf?: string,
): Promise<LocatedAgent | undefined> {
  const client = await room.open();
  const { agent } = await client.run({ type: 'addAgent', details, companionOf });
  return chooseAgent(rooms, { room: room.id, agent });
}

/** Such as "Ada copy", or "Ada copy 2" if that is taken. */
function nameAfter({ room, agent }: LocatedAgent, suffix: string): string {
  const taken = new Set(agentsIn([room]).map((each) => each.agent.name));
  const base = `${agent.name.slice(0, STEM_LENGTH).replace(/\p{Surrogate}$/u, '')} ${suffix}`;
  let name = base;
  for (let number = 2; taken.has(name); number += 1) {
    name = `${base} ${number}`;
  }
  return name;
}

async function chooseFormerAgent(rooms: Rooms): Promise<LocatedAgent | undefined> {
  await rooms.opened();
  const items = rooms.all.flatMap((room) =>
    (room.view?.formerAgents ?? []).map((agent) => ({
      label: pickText(agent.name),
      description: pickText(`${agent.type} · ${agent.folder}`),
      located: { room, agent },
    })),
  );
  if (items.length === 0) {
    void vscode.window.showInformationMessage('No agent has been removed.');
    return undefined;
  }
  const placeHolder = 'Which agent do you want back?';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.located;
}
