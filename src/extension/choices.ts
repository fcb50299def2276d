import * as vscode from 'vscode';

export interface Choice extends vscode.QuickPickItem {
  /** Absent for a separator. */
  run?: () => unknown;
}

export async function offer(choices: Choice[], options: vscode.QuickPickOptions): Promise<void> {
  await (await vscode.window.showQuickPick(choices, options))?.run?.();
}
