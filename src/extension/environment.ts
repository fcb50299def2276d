import * as vscode from 'vscode';
import { withholdingSecrets } from '../room/secrets';
import { readUserSetting } from './libraries/user-setting';

/** For a program that Quipu starts: the editor's own, without the database's URL or a bot's token. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return withholdingSecrets({ env: process.env, setting: readUserSetting })();
}

/** A terminal that lacks the same secrets. */
export function createTerminal(options: vscode.TerminalOptions): vscode.Terminal {
  const kept = childEnvironment();
  const withheld = Object.keys(process.env).filter((name) => !(name in kept));
  // VS Code takes null to mean that the variable is removed.
  const removals = Object.fromEntries(withheld.map((name) => [name, null]));
  return vscode.window.createTerminal({ ...options, env: { ...removals, ...options.env } });
}
