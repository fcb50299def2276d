import * as vscode from 'vscode';
import type { SignInMethod } from '../../../room/views';
import { createTerminal } from '../../environment';
import { findConversation } from '../../rooms/address';
import { agentFolder } from '../../rooms/agent-folder';
import type { FolderRoom } from '../../rooms/folder-room';

/** Signs in by one of the methods that the agent offers. What runs comes from the room alone. */
export async function signIn(room: FolderRoom, scope: string, methodId: string): Promise<void> {
  const client = await room.open();
  const method = offeredMethods(room, scope).find(({ id }) => id === methodId);
  if (!method) {
    throw new Error('The agent no longer offers this way to sign in.');
  }
  if (!method.terminal) {
    return client.run({ type: 'signIn', scope, method: method.id });
  }

  // The program is the terminal's own process, so no shell reads its arguments.
  const terminal = createTerminal({
    name: method.name,
    shellPath: method.terminal.command,
    shellArgs: method.terminal.args,
    env: method.terminal.env,
    cwd: agentFolder(room, scope).uri,
    isTransient: true,
  });
  terminal.show();
  await closed(terminal);
  // The user may have pressed Retry meanwhile, and a working agent must not be restarted.
  if (offeredMethods(room, scope).length > 0) {
    await client.run({ type: 'retry', scope });
  }
}

function offeredMethods(room: FolderRoom, scope: string): SignInMethod[] {
  const agent = findConversation(room.view, scope)?.conversation.agent;
  return agent?.state === 'blocked' && agent.obstacle.kind === 'signedOut'
    ? agent.obstacle.methods
    : [];
}

function closed(terminal: vscode.Terminal): Promise<void> {
  return new Promise((resolve) => {
    const listener = vscode.window.onDidCloseTerminal((each) => {
      if (each === terminal) {
        listener.dispose();
        resolve();
      }
    });
  });
}
