import * as vscode from 'vscode';

export interface Choice extends vscode.QuickPickItem {
  /** Absent for a separator. */
  run?: () => unknown;
}

export async function offer(choices: Choice[], options: vscode.QuickPickOptions): Promise<void> {
  await (await vscode.window.showQuickPick(choices, options))?.run?.();
}

/** A line between the rows of a quick pick, with a heading if it has a label. */
export function separator(label = ''): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
