import * as vscode from 'vscode';

/**
 * When an unfolded view goes, VS Code makes the others equally tall, which halves the conversation.
 * It has no call to size a view, but gives each its own size back whenever one is added. So the
 * Inspect view goes and comes again.
 */
export async function restoreViewSizes(): Promise<void> {
  await vscode.commands.executeCommand('setContext', 'quipu.isRestoringSizes', true);
  await vscode.commands.executeCommand('setContext', 'quipu.isRestoringSizes', false);
}
