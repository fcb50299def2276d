import * as vscode from 'vscode';

let focusedPanel: object | undefined;

/** Keeps `quipu.composerFocused`. One panel's blur may arrive after the next one's focus. */
export async function setComposerFocus(panel: object, isFocused: boolean): Promise<void> {
  if (isFocused || focusedPanel === panel) {
    focusedPanel = isFocused ? panel : undefined;
    await vscode.commands.executeCommand('setContext', 'quipu.composerFocused', isFocused);
  }
}
