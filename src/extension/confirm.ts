import * as vscode from 'vscode';
import { inertText } from './notification-text';

/** Asks in a modal dialog. Any of its texts may hold an agent's words. */
export async function confirm(
  question: string,
  button: string,
  ...paragraphs: string[]
): Promise<boolean> {
  const options = { modal: true, detail: paragraphs.map(inertText).join('\n\n') };
  return (await vscode.window.showWarningMessage(inertText(question), options, button)) === button;
}
