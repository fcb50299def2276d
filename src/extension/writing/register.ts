import * as vscode from 'vscode';

/** The commands that bring the editor's context and the user's prompts to a composer. */
export const registerWriting: (...parts: object[]) => vscode.Disposable = () =>
  vscode.Disposable.from();
