import path from 'node:path';
import * as vscode from 'vscode';
import { findConversation } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import { calendarDate, expand } from './variables';

/** Expands a prompt for the agent of a conversation. */
export async function expandFor(room: FolderRoom, scope: string, text: string): Promise<string> {
  const agent = findConversation(room.view, scope)?.agent;
  if (!agent) {
    throw new Error('The conversation is no longer open.');
  }
  const folder = room.folder.uri.fsPath;
  return expand(text, {
    'agent.name': () => agent.name,
    'agent.id': () => agent.id,
    'agent.type': () => agent.type,
    folder: () => folder,
    'folder.name': () => path.basename(folder),
    workspace: () => vscode.workspace.name ?? '',
    async branch() {
      const { currentBranch } = await import('../../room/branch');
      return currentBranch(folder, process.env);
    },
    date: () => calendarDate(new Date()),
    clipboard: () => vscode.env.clipboard.readText(),
  });
}
