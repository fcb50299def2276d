import path from 'node:path';
import * as vscode from 'vscode';
import { pathBelow } from '../../policy/path-below';
import { findConversation } from './address';
import type { FolderRoom } from './folder-room';

export type Folder = Pick<vscode.WorkspaceFolder, 'uri' | 'name'>;

/** Where the agent of a conversation works, which need not be a folder of the workspace. */
export function agentFolder(room: FolderRoom, scope: string): Folder {
  const folder = findConversation(room.view, scope)?.agent.folder;
  return folder === undefined || folder === room.folder.uri.fsPath
    ? room.folder
    : { uri: vscode.Uri.file(folder), name: path.basename(folder) };
}

/** With `/` between its parts. Undefined for a file elsewhere. */
export function pathIn(folder: Folder, file: vscode.Uri): string | undefined {
  return file.scheme === 'file' ? pathBelow(folder.uri.fsPath, file.fsPath) : undefined;
}
