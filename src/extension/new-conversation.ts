import * as vscode from 'vscode';
import { SHELL_TYPE } from '../ledger/shell-type';
import { separator } from './choices';
import type { Panels } from './panel/panels';
import { pickText } from './pick-text';
import type { Address } from './rooms/address';
import { openConversation, type Partner } from './rooms/conversations';
import type { FolderRoom } from './rooms/folder-room';

/** Opens and shows a conversation. */
export async function newConversation(
  room: FolderRoom,
  panels: Panels,
  partner?: Partner,
): Promise<Address> {
  await room.open().catch(async (error: unknown) => {
    // The panel keeps the cause on show, with Retry.
    await panels.revealSidePanel();
    throw error;
  });
  const address = await openConversation(room, partner);
  await panels.show(address);
  return address;
}

type NamedPartner = Partner & { name: string };

/** One of the room's agents, or a type. A type that has an agent of its name is not listed twice. */
export async function choosePartner(
  room: FolderRoom,
  { except, ...options }: vscode.QuickPickOptions & { except?: string } = {},
): Promise<NamedPartner | undefined> {
  const { agentTypes } = await import('../room/settings');
  const defaultType = room.settings.setting('quipu.defaultAgentType');
  const describe = (type: string): string => (type === defaultType ? `${type} (default)` : type);
  const agents = (room.view?.agents ?? []).filter(({ type }) => type !== SHELL_TYPE);
  const types = agentTypes(room.settings).filter(
    ({ type, title }) => !agents.some((agent) => agent.type === type && agent.name === title),
  );
  const picked = await vscode.window.showQuickPick<
    vscode.QuickPickItem & { partner?: NamedPartner }
  >(
    [
      separator('in this folder'),
      ...agents
        .filter(({ id }) => id !== except)
        .map(({ id, name, type }) => ({
          label: pickText(name),
          description: describe(type),
          partner: { agent: id, name },
        })),
      separator('by type'),
      ...types.map(({ type, title }) => ({
        label: title,
        description: describe(type),
        partner: { agentType: type, name: title },
      })),
    ],
    { placeHolder: 'Which agent do you want to talk to?', matchOnDescription: true, ...options },
  );
  return picked?.partner;
}
