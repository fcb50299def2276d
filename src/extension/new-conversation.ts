import * as vscode from 'vscode';
import type { Panels } from './panel/panels';
import type { Address } from './rooms/address';
import { openConversation } from './rooms/conversations';
import type { FolderRoom } from './rooms/folder-room';
import type { Rooms } from './rooms/rooms';

/** Opens and shows a conversation. Without `agentType`, the room takes its default. */
export async function newConversation(
  room: FolderRoom,
  panels: Panels,
  agentType?: string,
): Promise<Address> {
  await room.open().catch(async (error: unknown) => {
    // The panel keeps the cause on show, with Retry.
    await panels.revealSidePanel();
    throw error;
  });
  const address = await openConversation(room, agentType);
  await panels.show(address);
  return address;
}

/** The only room, else that of the active editor, else the one that the user picks. */
export async function chooseRoom(rooms: Rooms): Promise<FolderRoom | undefined> {
  if (rooms.all.length <= 1) {
    return rooms.all[0];
  }
  const document = vscode.window.activeTextEditor?.document.uri;
  const folder = document && vscode.workspace.getWorkspaceFolder(document);
  const active = folder && rooms.get(folder.uri.toString());
  if (active) {
    return active;
  }
  const picked = await vscode.window.showQuickPick(
    rooms.all.map((room) => ({
      label: room.folder.name,
      description: room.folder.uri.fsPath,
      room,
    })),
    { placeHolder: 'Which folder should the agent work in?' },
  );
  return picked?.room;
}

export async function chooseAgentType(room: FolderRoom): Promise<string | undefined> {
  const { agentTypes } = await import('../room/settings');
  const defaultType = room.settings.setting('quipu.defaultAgentType');
  const picked = await vscode.window.showQuickPick(
    agentTypes(room.settings).map(({ type, title }) => ({
      label: title,
      description: type === defaultType ? `${type} (default)` : type,
      type,
    })),
    { placeHolder: 'Which agent do you want to talk to?', matchOnDescription: true },
  );
  return picked?.type;
}
