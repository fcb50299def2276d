import * as vscode from 'vscode';
import { setContext } from '../context-keys';
import { createTree } from '../create-tree';
import type { Discovery } from './discovery';
import { folderRow, traitsOf } from './rig-rows';
import { itemOf, type Row } from './row';

const AGE_REFRESH_MS = 60_000;
/** A room changes with each call of a turn, and the rig's rows with few of them. */
const REDRAW_DELAY_MS = 150;

/** The Rig view of the Explorer, and the context key by which it and its menus come and go. */
export class RigTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #registrations: vscode.Disposable;
  #rows: Row[] = [];
  #drawn = '[]';
  #hasRig = false;
  #redrawTimer: NodeJS.Timeout | undefined;
  #ageTimer: NodeJS.Timeout | undefined;

  constructor(private readonly discovery: Discovery) {
    this.#registrations = vscode.Disposable.from(
      createTree('quipu.rig', { treeDataProvider: this }),
      discovery.onDidChange(() => this.#schedule()),
      this.#changes,
    );
    this.#schedule();
  }

  getChildren(parent?: Row): Row[] {
    return parent ? (parent.children ?? []) : this.#rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return itemOf(row);
  }

  dispose(): void {
    clearTimeout(this.#redrawTimer);
    clearTimeout(this.#ageTimer);
    this.#registrations.dispose();
  }

  #schedule(): void {
    if (this.#hasRig || this.discovery.roomsWithRig.length > 0) {
      this.#redrawTimer ??= setTimeout(() => this.#redraw(), REDRAW_DELAY_MS);
    }
  }

  #redraw(): void {
    this.#redrawTimer = undefined;
    clearTimeout(this.#ageTimer);
    this.#ageTimer = setTimeout(() => this.#schedule(), AGE_REFRESH_MS);

    const rooms = this.discovery.roomsWithRig;
    const traits = rooms.flatMap(({ view }) => [
      'present',
      ...(view?.rig?.active ? traitsOf(view.rig.active) : []),
    ]);
    this.#hasRig = rooms.length > 0;
    setContext('quipu.rigs', traits.join(' '));

    const namesFolder = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    // Without rows, the view shows its welcome, which offers the choice.
    const isUnchosen = rooms.every(({ view }) => view?.rig?.names.length && !view.rig.active);
    const rows = isUnchosen ? [] : rooms.map((room) => folderRow(room, { namesFolder }));
    const drawn = JSON.stringify(rows);
    if (drawn !== this.#drawn) {
      this.#drawn = drawn;
      this.#rows = rows;
      this.#changes.fire(undefined);
    }
  }
}
