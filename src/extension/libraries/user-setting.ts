import * as vscode from 'vscode';
import { Serial } from '../../common/serial';

/** Save All writes several entries at once, and each write replaces a whole setting. */
const writes = new Serial();

/** The user's own value: a repository must not put words in their prompts, or commands on their bench. */
export function readUserSetting(key: string): unknown {
  return vscode.workspace.getConfiguration().inspect(key)?.globalValue;
}

export function rewriteUserSetting(
  key: string,
  change: (value: unknown) => unknown,
): Promise<void> {
  return writes.run(async () => {
    await vscode.workspace
      .getConfiguration()
      .update(key, change(readUserSetting(key)), vscode.ConfigurationTarget.Global);
  });
}

export function onDidChangeSetting(key: string, listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(key)) {
      listener();
    }
  });
}
