import * as vscode from 'vscode';
import { showError } from './show-error';

type Run = (...args: never[]) => unknown;

/** VS Code would show a failure too, but with any link in its message live. */
export function register(id: string, run: Run): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: never[]) => {
    try {
      return await run(...args);
    } catch (error) {
      return void showError(error);
    }
  });
}

/**
 * For a command in the menu of a tree's rows. While a row's parent is being refreshed, VS Code passes
 * `undefined` in its place, which must not pass for the palette's call without arguments. Not for a
 * command that is also in a view's title, which is given `undefined` if no row has the focus.
 */
export function registerForRows(id: string, run: Run): vscode.Disposable {
  return register(id, (...args: unknown[]) => {
    if (args.length > 0 && args[0] === undefined) {
      throw new Error('The list changed just as you chose. Choose it again.');
    }
    return run(...(args as never[]));
  });
}
