import path from 'node:path';
import * as vscode from 'vscode';
import type { BlockState } from '../../ledger/files/blocks';
import type { BlockView, ListedFile } from '../../room/review/views';
import { visibleText } from '../../webview/shared/visible-text';
import { createTree } from '../create-tree';
import { dotted } from '../dotted';
import { themeIcon } from '../theme-icon';
import type { Desk } from './desk';
import type { Target } from './target';
import { actionsOn, actionsOnAll, describeBlock, describeFile } from './wording';

export const VIEW_ID = 'quipu.changes';

/** With more files, the list is easier to read folded. */
const MOST_UNFOLDED = 8;

const ICONS: Record<BlockState, [icon: string, color?: string]> = {
  open: ['diff'],
  kept: ['check', 'testing.iconPassed'],
  undone: ['discard', 'disabledForeground'],
  conflict: ['warning', 'list.warningForeground'],
  overridden: ['circle-slash', 'disabledForeground'],
  declined: ['circle-slash', 'disabledForeground'],
  twin: ['copy', 'disabledForeground'],
};

type Row = Target & { path: string; file: ListedFile };

/** The Changes view: the files of the review, each with its blocks. */
export class ChangesTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #view = createTree(VIEW_ID, { treeDataProvider: this });
  readonly #registrations: vscode.Disposable;

  constructor(private readonly desk: Desk) {
    const watch = desk.onDidChange(() => this.#render());
    this.#registrations = vscode.Disposable.from(watch, this.#view, this.#changes);
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row) {
      const changes = row.review.changesOf(row.path) ?? (await row.review.read(row.path));
      return changes?.blocks.map((block) => ({ ...row, block })) ?? [];
    }
    const { review } = this.desk;
    return review?.list.files.map((file) => ({ review, path: file.path, file })) ?? [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const item = row.block ? blockItem(row.block) : fileItem(row);
    item.id = JSON.stringify([row.review.address, row.path, row.block?.hunks[0]]);
    item.command = { command: 'quipu.review.open', title: 'Open', arguments: [row] };
    return item;
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #render(): void {
    const { author = '', topic, files } = this.desk.review?.list ?? {};
    this.#view.description = visibleText([author, topic].filter(Boolean).join(': '));
    this.#view.message = author !== '' && files?.length === 0 ? 'No files were changed.' : '';
    this.#changes.fire(undefined);
  }
}

function fileItem({ review, file }: Row): vscode.TreeItem {
  const changes = review.changesOf(file.path);
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const folder = path.posix.dirname(file.path).replace(/^\.$/, '');
  const facts = describeFile(file, changes?.blocks);
  const delay = changes?.delay ?? '';
  const item = itemOf(path.posix.basename(file.path), folder, facts, delay && 'not written yet');
  item.tooltip = [file.path, facts, delay].filter(Boolean).map(visibleText).join('\n');
  item.resourceUri = vscode.Uri.file(file.file);
  item.iconPath = vscode.ThemeIcon.File;
  item.collapsibleState = review.list.files.length > MOST_UNFOLDED ? Collapsed : Expanded;
  item.contextValue = actionsOnAll(changes?.blocks).join(' ');
  return item;
}

function blockItem(block: BlockView): vscode.TreeItem {
  const [icon, color] = ICONS[block.state];
  const facts = describeBlock(block);
  const item = itemOf(`Line ${block.line}`, facts, block.summary);
  item.tooltip = [block.summary, facts].map(visibleText).join('\n');
  item.iconPath = themeIcon(icon, color);
  item.contextValue = actionsOn(block).join(' ');
  return item;
}

function itemOf(name: string, ...details: string[]): vscode.TreeItem {
  const label = visibleText(name);
  const item = new vscode.TreeItem(label);
  item.description = visibleText(dotted(...details));
  item.accessibilityInformation = { label: `${label}, ${item.description}` };
  return item;
}
