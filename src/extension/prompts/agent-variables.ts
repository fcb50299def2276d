import * as vscode from 'vscode';
import { findConversation } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import { findPeerConversation } from '../../room/peers/find';
import { expand, readersFor } from '../../room/prompts/variables';
import { childEnvironment } from '../environment';

/** Expands a prompt for the agent of a conversation. */
export async function expandFor(room: FolderRoom, scope: string, text: string): Promise<string> {
  const theirs = findPeerConversation(room.view, scope)?.agent;
  // A member's folder is not known here, so this one stands for it.
  const agent =
    findConversation(room.view, scope)?.agent ??
    (theirs && { ...theirs, type: theirs.type ?? '', folder: room.folder.uri.fsPath });
  if (!agent) {
    throw new Error('The conversation is no longer open.');
  }
  return expand(text, {
    ...readersFor(agent, room.folder.uri.fsPath, childEnvironment()),
    clipboard: () => vscode.env.clipboard.readText(),
  });
}
