import type * as vscode from 'vscode';
import { Serial } from '../../common/serial';
import type { TreeNode } from './nodes';

/** A redraw can overtake a reveal, which then fails or selects nothing. */
const REVEAL_ATTEMPTS = 3;

/** The selected row of the agent list. The view follows a moment later, and only while on show. */
export class Selection implements vscode.Disposable {
  /** Two at once end in either order, which would leave the older choice selected. */
  readonly #reveals = new Serial();
  readonly #subscription: vscode.Disposable;
  #row: TreeNode | undefined;
  /** The view reports this row as it does a click, by when another may have been chosen. */
  #revealing: string | undefined;
  #isViewBehind = false;

  constructor(
    private readonly view: vscode.TreeView<TreeNode>,
    private readonly rowWithId: (id: string) => TreeNode | undefined,
  ) {
    this.#subscription = view.onDidChangeSelection(({ selection: [row] }) => {
      if (row && row.id !== this.#revealing) {
        this.#row = row;
      }
    });
  }

  get row(): TreeNode | undefined {
    return this.#row;
  }

  /** Only `focus` brings out a list that the user has put away. */
  set(row: TreeNode | undefined, { focus = false } = {}): Promise<void> {
    this.#row = row;
    this.#isViewBehind = false;
    return this.#reveals.run(() => this.#reveal(focus));
  }

  /** Tells the view what it has missed, such as while it was hidden. */
  catchUp(): void {
    if (this.#isViewBehind) {
      void this.set(this.#row);
    }
  }

  dispose(): void {
    this.#subscription.dispose();
  }

  async #reveal(focus: boolean): Promise<void> {
    const { view } = this;
    for (let attempt = 0; attempt < REVEAL_ATTEMPTS && (focus || view.visible); attempt += 1) {
      const row = this.#row && this.rowWithId(this.#row.id);
      if (!row) {
        return;
      }
      this.#revealing = row.id;
      await view.reveal(row, { focus }).then(undefined, () => undefined);
      this.#revealing = undefined;
      if (view.selection[0]?.id === this.#row?.id) {
        return;
      }
    }
    this.#isViewBehind = true;
  }
}
