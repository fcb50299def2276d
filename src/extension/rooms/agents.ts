import * as vscode from 'vscode';
import type { AgentView } from '../../room/views';
import { pickText } from '../pick-text';
import type { FolderRoom } from './folder-room';
import type { Rooms } from './rooms';

/** Names an agent in this window. Plain data, so that it can be passed to a command. */
export interface AgentAddress {
  /** The URI of the workspace folder. */
  room: string;
  agent: string;
}

/** An agent as it is just now. */
export interface LocatedAgent {
  room: FolderRoom;
  agent: AgentView;
}

/** What a command is given: an address, a row of the agent list, or nothing from the palette. */
export type AgentOrigin = AgentAddress | LocatedAgent | undefined;

export function addressOfAgent({ room, agent }: LocatedAgent): AgentAddress {
  return { room: room.id, agent: agent.id };
}

export function agentsIn(rooms: readonly FolderRoom[]): LocatedAgent[] {
  return rooms.flatMap((room) => (room.view?.agents ?? []).map((agent) => ({ room, agent })));
}

export function locateAgent(rooms: Rooms, address: AgentAddress): LocatedAgent | undefined {
  return agentsIn(rooms.all).find(
    ({ room, agent }) => room.id === address.room && agent.id === address.agent,
  );
}

/** The agent that a command is for. If it was given none, the user picks among those that apply. */
export async function chooseAgent(
  rooms: Rooms,
  origin: AgentOrigin,
  applies: (located: LocatedAgent) => boolean = () => true,
): Promise<LocatedAgent | undefined> {
  await rooms.opened();
  if (origin) {
    const located = locateAgent(rooms, isAddress(origin) ? origin : addressOfAgent(origin));
    if (!located) {
      throw new Error('That agent is no longer here.');
    }
    return located;
  }
  const items = agentsIn(rooms.all)
    .filter(applies)
    .map((located) => ({
      label: pickText(located.agent.name),
      description: pickText(`${located.agent.type} · ${located.agent.folder}`),
      located,
    }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage('There is no agent that this applies to.');
    return undefined;
  }
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which agent?' }))?.located;
}

function isAddress(origin: AgentAddress | LocatedAgent): origin is AgentAddress {
  return typeof origin.room === 'string';
}
