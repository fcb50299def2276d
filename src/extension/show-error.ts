import * as vscode from 'vscode';
import { messageOf } from '../common/errors';
import { inertText } from './notification-text';

/** Tells the user why something failed, and offers the setting if the message names one. */
export async function showError(error: unknown): Promise<void> {
  const message = messageOf(error).replace(/\s+/g, ' ');
  const namesSetting = /\bquipu\.(permissions|[a-z]+[A-Z])/.test(message);
  const buttons = namesSetting ? ['Open Settings'] : [];
  if (await vscode.window.showErrorMessage(inertText(message), ...buttons)) {
    await openSettings();
  }
}

export async function openSettings(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', '@ext:quipu.quipu');
}
