import * as vscode from 'vscode';
import { pickText } from '../permissions/pick-text';
import { projectRoots } from './places';

/** Asks only if there is a choice. */
export async function pickOne<Choice>(
  choices: Choice[],
  placeHolder: string,
  labelOf: (choice: Choice) => string = String,
): Promise<Choice | undefined> {
  if (choices.length <= 1) {
    return choices[0];
  }
  const items = choices.map((choice) => ({ label: pickText(labelOf(choice)), choice }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.choice;
}

export function pickRoot(): Promise<string | undefined> {
  const roots = projectRoots();
  if (roots.length === 0) {
    throw new Error('Open a folder first. A rig belongs to a project.');
  }
  return pickOne(roots, 'In which project?');
}
