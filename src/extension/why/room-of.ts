import * as vscode from 'vscode';
import { pathBelow } from '../../policy/path-pattern';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** The room of the file's workspace folder, else one with an agent that works around the file. */
export function roomOf(rooms: Rooms, file: vscode.Uri): FolderRoom | undefined {
  const own = rooms.get(vscode.workspace.getWorkspaceFolder(file)?.uri.toString() ?? '');
  const worksThere = ({ view }: FolderRoom): boolean =>
    (view?.agents ?? []).some(({ folder }) => pathBelow(folder, file.fsPath) !== undefined);
  return own && own.status.state !== 'closed' ? own : (rooms.all.find(worksThere) ?? own);
}
