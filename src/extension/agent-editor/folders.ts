import { statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { FolderRoom } from '../rooms/folder-room';

/** A folder as the user writes it: absolute, relative to the room, or below `~`. */
export function absoluteFolder(room: FolderRoom, written = ''): string {
  const expanded = written.trim().replace(/^~(?=$|[/\\])/, () => os.homedir());
  return path.resolve(room.folder.uri.fsPath, expanded);
}

export function isFolder(folder: string): boolean {
  try {
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

export async function browseFolder(room: FolderRoom, written: string): Promise<string | undefined> {
  const present = absoluteFolder(room, written);
  const picked = await vscode.window.showOpenDialog({
    title: 'Folder of the Agent',
    openLabel: 'Choose',
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: isFolder(present) ? vscode.Uri.file(present) : room.folder.uri,
  });
  return picked?.[0]?.fsPath;
}
