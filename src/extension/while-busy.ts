import * as vscode from 'vscode';

/** Shows in the status bar that a task is under way. */
export function whileBusy<Value>(title: string, task: () => Promise<Value>): Thenable<Value> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, task);
}
