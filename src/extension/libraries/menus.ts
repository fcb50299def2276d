import * as vscode from 'vscode';
import { offer } from '../choices';
import { pickText } from '../pick-text';

const PREVIEW_LENGTH = 200;

export interface Action extends vscode.QuickPickItem {
  run: () => Thenable<unknown>;
}

export function showMenu(title: string, placeHolder: string, actions: Action[]): Promise<void> {
  return offer(actions, { title, placeHolder, matchOnDetail: true });
}

/** A row for each thing that is malformed in a setting. */
export function problemActions(problems: string[]): Action[] {
  return problems.map((problem) => ({
    label: `$(warning) ${pickText(problem)}`,
    description: 'Open the settings file',
    run: () => vscode.commands.executeCommand('workbench.action.openSettingsJson'),
  }));
}

/** The start of a text, for one line of a quick pick. */
export function previewOf(text: string): string {
  return pickText(text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' '));
}

export async function askForName(
  noun: string,
  { title, value }: { title: string; value: string },
  isTaken: (name: string) => boolean = () => false,
): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title,
    value,
    prompt: `The name that the ${noun} is listed by`,
    validateInput(typed) {
      const name = typed.trim();
      if (name === '') {
        return `A ${noun} needs a name.`;
      }
      return isTaken(name) ? `Another ${noun} has this name.` : undefined;
    },
  });
  return answer?.trim();
}
