import { EventEmitter, once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';

/** A row that has not come back by then is gone. */
const LONGEST_REDRAW_MS = 5000;

/**
 * A tree whose rows take a click at any moment.
 *
 * VS Code forgets the arguments of a row's command as soon as it redraws that row, while the old one
 * is still on screen, so a click on a busy tree would end in "command not found". It does keep the
 * selection. So the rows get one command without arguments, which runs that of the selected row.
 */
export function createTree<Row>(
  id: string,
  options: vscode.TreeViewOptions<Row>,
): vscode.TreeView<Row> {
  const rows = options.treeDataProvider;
  const clickCommand = `_${id}.click`;
  const drawing = new EventEmitter();

  async function getTreeItem(row: Row): Promise<vscode.TreeItem> {
    const item = await rows.getTreeItem(row);
    if (item.command?.arguments) {
      item.command = { command: clickCommand, title: item.command.title };
    }
    drawing.emit('row');
    return item;
  }

  async function selectedRow(): Promise<Row | undefined> {
    const signal = AbortSignal.timeout(LONGEST_REDRAW_MS);
    while (view.selection.length === 0 && !signal.aborted) {
      await once(drawing, 'row', { signal }).catch(() => undefined);
      await nextTurn();
    }
    return view.selection[0];
  }

  async function click(): Promise<void> {
    const row = await selectedRow();
    const command = row === undefined ? undefined : (await rows.getTreeItem(row)).command;
    if (command) {
      const args: unknown[] = command.arguments ?? [];
      await vscode.commands.executeCommand(command.command, ...args);
    }
  }

  const view = vscode.window.createTreeView(id, {
    ...options,
    treeDataProvider: {
      getTreeItem,
      onDidChangeTreeData: rows.onDidChangeTreeData,
      getChildren: (parent) => rows.getChildren(parent),
      getParent: (row) => rows.getParent?.(row),
    },
  });
  const parts = vscode.Disposable.from(vscode.commands.registerCommand(clickCommand, click), {
    dispose: view.dispose.bind(view),
  });
  return Object.assign(view, { dispose: () => void parts.dispose() });
}
