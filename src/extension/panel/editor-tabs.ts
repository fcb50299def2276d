import * as vscode from 'vscode';

const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** The open tabs of one kind of page, also those that this extension host has not been handed. */
export function webviewTabs(viewType: string): vscode.Tab[] {
  // The editor puts a prefix of its own before the type.
  return allTabs().filter(
    ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(viewType),
  );
}

/** False if the editor has no command for the tab's group. */
export async function bringToFront(tab: vscode.Tab): Promise<boolean> {
  const group = GROUPS[tab.group.viewColumn - 1];
  if (!group) {
    return false;
  }
  const index = tab.group.tabs.indexOf(tab);
  await vscode.commands.executeCommand(`workbench.action.focus${group}EditorGroup`);
  await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', index);
  return true;
}
