import * as vscode from 'vscode';
import { showError } from './show-error';

/** VS Code would show a failure too, but with any link in its message live. */
export function register(id: string, run: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: never[]) => {
    try {
      return await run(...args);
    } catch (error) {
      return void showError(error);
    }
  });
}
