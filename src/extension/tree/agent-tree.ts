import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import type { Rooms } from '../rooms/rooms';
import { itemFor } from './items';
import { allNodes, childNodes, rootNodes, type TreeNode } from './nodes';

const AGE_REFRESH_MS = 60_000;

/** The agent list: folders (when there are several), their agents, and their conversations. */
export class AgentTree implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #view: vscode.TreeView<TreeNode>;
  readonly #registrations: vscode.Disposable;
  readonly #ageTimer = setInterval(() => this.#changes.fire(undefined), AGE_REFRESH_MS);
  #selectedScope: string | undefined;
  /** What the rows were last made from, as JSON. */
  #source: string | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly panels: Panels,
  ) {
    this.#view = vscode.window.createTreeView('quipu.agents', { treeDataProvider: this });
    this.#registrations = vscode.Disposable.from(
      rooms.onDidChange(() => this.#refresh()),
      panels.onDidChange(() => this.#selectShown()),
      this.#view.onDidChangeVisibility(() => this.#selectShown()),
      this.#view,
      this.#changes,
    );
  }

  getChildren(node?: TreeNode): TreeNode[] {
    return node ? childNodes(node) : rootNodes(this.rooms);
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.parent;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return itemFor(node);
  }

  /** VS Code shows it on Quipu's icon in the activity bar. */
  setBadge(badge: vscode.ViewBadge | undefined): void {
    this.#view.badge = badge;
  }

  dispose(): void {
    clearInterval(this.#ageTimer);
    this.#registrations.dispose();
  }

  /** A room changes with each call of a turn, and the rows seldom do. */
  #refresh(): void {
    const source = JSON.stringify(
      this.rooms.all.map(({ id, status, view }) =>
        view ? [id, view.agents, view.approvals.map(({ scope }) => scope)] : [id, status],
      ),
    );
    if (source !== this.#source) {
      this.#source = source;
      this.#changes.fire(undefined);
    }
  }

  #selectShown(): void {
    const scope = this.panels.current?.scope;
    // Revealing a row would open a list that the user has put away.
    if (scope === this.#selectedScope || !this.#view.visible) {
      return;
    }
    this.#selectedScope = scope;
    const node = allNodes(rootNodes(this.rooms)).find(
      (each) => each.kind === 'conversation' && each.conversation.scope === scope,
    );
    if (node) {
      // A refresh can overtake the reveal. The next change then tries again.
      this.#view.reveal(node).then(undefined, () => (this.#selectedScope = undefined));
    }
  }
}
