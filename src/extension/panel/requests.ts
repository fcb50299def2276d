import * as vscode from 'vscode';
import type { ConversationRequest, Shortcut } from '../../webview/protocol';
import type { FolderRoom } from '../rooms/folder-room';
import { openSettings } from '../show-error';
import { signIn } from './sign-in';

/** Carries out what a panel asks of its room. */
export async function answerRequest(
  room: FolderRoom,
  request: ConversationRequest,
): Promise<unknown> {
  const client = await room.open();
  switch (request.type) {
    case 'stop':
      return client.run({ ...request, place: 'panel' });
    case 'settle': {
      const { approval, decision, reason, remember } = request;
      return client.run({ type: 'settle', approval, decision, reason, remember, place: 'panel' });
    }
    case 'signIn':
      return signIn(room, request.scope, request.method);
    default:
      return client.run(request);
  }
}

export async function runShortcut(shortcut: Shortcut): Promise<void> {
  switch (shortcut) {
    case 'openSettings':
      return openSettings();
    case 'openFolder':
      return vscode.commands.executeCommand('vscode.openFolder');
    default:
      return vscode.commands.executeCommand(`quipu.${shortcut}`);
  }
}
