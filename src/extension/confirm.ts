import * as vscode from 'vscode';
import { inertText } from './notification-text';

/** A text, or the lines of one. */
export type Paragraph = string | string[];

/** Asks in a modal dialog. Any of its texts may hold an agent's words. */
export async function confirm(
  question: string,
  button: string,
  ...paragraphs: Paragraph[]
): Promise<boolean> {
  const texts = paragraphs.map((paragraph) => [paragraph].flat().map(inertText).join('\n'));
  const options = { modal: true, detail: texts.join('\n\n') };
  return (await vscode.window.showWarningMessage(inertText(question), options, button)) === button;
}
