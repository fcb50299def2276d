import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { setContext } from '../context-keys';
import { createTree } from '../create-tree';
import { dotted } from '../dotted';
import { inertText } from '../notification-text';
import type { Rooms } from '../rooms/rooms';
import { itemOf } from './items';
import { nodesOf, type Node } from './nodes';
import { canRule, type Shelves } from './shelves';

export const VIEW_ID = 'quipu.offers';

/** The Offers view: conflicts between members, then what each of them offers. */
export class OffersTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #view = createTree(VIEW_ID, { treeDataProvider: this });
  readonly #registrations: vscode.Disposable;

  constructor(
    private readonly rooms: Rooms,
    private readonly shelves: Shelves,
  ) {
    const watch = shelves.onDidChange(() => this.#render());
    this.#registrations = vscode.Disposable.from(watch, this.#view, this.#changes);
  }

  getChildren(parent?: Node): Node[] {
    return parent ? (parent.children ?? []) : nodesOf(this.shelves.all, this.rooms.all.length > 1);
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return itemOf(node, this.rooms);
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #render(): void {
    const { all, contests } = this.shelves;
    const offers = all.flatMap((shelf) => shelf.offers).length;
    const refused = all.flatMap((shelf) => shelf.refused).length;
    const summary = dotted(
      offers > 0 && counted(offers, 'offer'),
      contests.length > 0 && counted(contests.length, 'conflict'),
      refused > 0 && `${refused} refused`,
    );
    const value = offers + contests.length + refused;
    this.#view.badge = value > 0 ? { value, tooltip: summary } : undefined;
    this.#view.description = summary;
    this.#view.message = inertText(all.flatMap(({ failure }) => failure ?? []).join(' '));

    const traits = [
      all.length > 0 && 'shared',
      contests.some(({ room }) => canRule(room)) && 'rule',
    ];
    setContext(VIEW_ID, traits.filter(Boolean).join(' '));
    this.#changes.fire(undefined);
  }
}
