import * as vscode from 'vscode';
import { inertText } from '../notification-text';
import type { ConversationNode } from '../tree/nodes';

/** Asks in a dialog, because a row of the agent list is too narrow to show a command whole. */
export async function reviewLaunch({ room, conversation }: ConversationNode): Promise<void> {
  const { agent, scope } = conversation;
  if (agent.state !== 'blocked' || agent.obstacle.kind !== 'needsConsent') {
    return;
  }
  const { message, command, launch } = agent.obstacle;
  const choice = await vscode.window.showWarningMessage(
    inertText(message),
    { modal: true, detail: inertText(command) },
    // Enter presses the first button.
    'Decline',
    'Accept',
  );
  if (choice) {
    const client = await room.open();
    await client.run({ type: 'consent', scope, launch, isAccepted: choice === 'Accept' });
  }
}
