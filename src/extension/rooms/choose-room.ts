import * as vscode from 'vscode';
import { pickOne } from '../pick-one';
import type { FolderRoom } from './folder-room';
import type { Rooms } from './rooms';

/** The only room, else that of the active editor, else the one that the user picks. */
export async function chooseRoom(
  rooms: Rooms,
  placeHolder = 'Which folder should the agent work in?',
): Promise<FolderRoom | undefined> {
  const document = vscode.window.activeTextEditor?.document.uri;
  const folder = document && vscode.workspace.getWorkspaceFolder(document);
  return (folder && rooms.get(folder.uri.toString())) ?? pickRoom(rooms.all, placeHolder);
}

/** Never guesses from the active editor: what is done to a ledger may be for good. */
export function pickLedger(rooms: Rooms, placeHolder: string): Promise<FolderRoom | undefined> {
  if (rooms.all.length === 0) {
    throw new Error('Open a folder first: each folder has its own ledger.');
  }
  return pickRoom(rooms.all, placeHolder);
}

export function pickRoom(
  among: readonly FolderRoom[],
  placeHolder: string,
): Promise<FolderRoom | undefined> {
  return pickOne([...among], placeHolder, ({ folder }) => [folder.name, folder.uri.fsPath]);
}
