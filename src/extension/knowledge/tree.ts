import * as vscode from 'vscode';
import { setContext } from '../context-keys';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { itemOf } from './item';
import { findNode, nodesOf, type Node } from './nodes';

/** The Knowledge view. It reads the notes only when VS Code draws it. */
export class KnowledgeTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #view: vscode.TreeView<Node>;
  readonly #registrations: vscode.Disposable;
  #revisions = '';

  constructor(private readonly rooms: Rooms) {
    const options = { treeDataProvider: this, canSelectMany: true, showCollapseAll: true };
    this.#view = vscode.window.createTreeView('quipu.knowledge', options);
    const subscription = rooms.onDidChange(() => this.#follow());
    this.#registrations = vscode.Disposable.from(subscription, this.#view, this.#changes);
    this.#follow();
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent) {
      return parent.children?.() ?? [];
    }
    const namesFolder = this.rooms.all.length > 1;
    const nodes = this.#roomsWithNotes.map(async (room) => {
      const { notes } = await (await room.open()).run({ type: 'listNotes' });
      return nodesOf(room.id, notes, namesFolder ? room.folder.name : undefined);
    });
    return (await Promise.all(nodes)).flat();
  }

  getParent(node: Node): Node | undefined {
    return node.parent;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return itemOf(node);
  }

  /** Opens the view on a note, with its relatives under it. */
  async reveal(room: string, id: string): Promise<void> {
    const node = findNode(await this.getChildren(), room, id);
    if (!node) {
      throw new Error(`There is no note ${id}.`);
    }
    await this.#view.reveal(node, { focus: true, expand: true });
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  get #roomsWithNotes(): FolderRoom[] {
    return this.rooms.all.filter(({ view }) => view?.notesRevision !== undefined);
  }

  #follow(): void {
    const revisions = this.#roomsWithNotes.map(({ view }) => view?.notesRevision).join();
    if (revisions !== this.#revisions) {
      this.#revisions = revisions;
      setContext('quipu.hasNotes', revisions !== '');
      this.#changes.fire(undefined);
    }
  }
}
