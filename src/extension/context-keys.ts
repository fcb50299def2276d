import * as vscode from 'vscode';

const values = new Map<string, string | boolean>();

/** Sets a key for the conditions of package.json. A value that it has already is not sent again. */
export function setContext(key: string, value: string | boolean): void {
  if (value !== values.get(key)) {
    values.set(key, value);
    void vscode.commands.executeCommand('setContext', key, value);
  }
}
