import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { register } from '../register-command';
import { showError } from '../show-error';
import { bringToFront, webviewTabs } from './editor-tabs';
import { loadPage, type Page } from './page';

export interface TabKind extends Page {
  readonly viewType: string;
  /** The command that shows it. */
  readonly command: string;
  /** Loads what answers the page, until the tab closes. A part is there before any message can be. */
  present(panel: vscode.WebviewPanel): Promise<Disposable>;
}

/** How long the editor gets to hand over a restored tab that is in front. */
const HANDOVER_MS = 10_000;

/** A page of which a window has one editor tab at most. */
export class SingleTab implements vscode.Disposable {
  readonly #listeners: vscode.Disposable;
  #open: { panel: vscode.WebviewPanel; presenter: Disposable } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly kind: TabKind,
  ) {
    this.#listeners = vscode.Disposable.from(
      register(kind.command, () => this.#show()),
      vscode.window.registerWebviewPanelSerializer(kind.viewType, {
        deserializeWebviewPanel: (panel) => {
          this.#adopt(panel);
          return Promise.resolve();
        },
      }),
      vscode.window.tabGroups.onDidChangeTabs(() => this.#checkLater()),
    );
    this.#checkLater();
  }

  /** Leaves the tab itself open, for the editor to restore. */
  dispose(): void {
    clearTimeout(this.#timer);
    this.#listeners.dispose();
    this.#open?.presenter.dispose();
  }

  async #show(): Promise<void> {
    const [inherited] = webviewTabs(this.kind.viewType);
    if (this.#open) {
      this.#open.panel.reveal(this.#open.panel.viewColumn);
    } else if (!inherited || !(await bringToFront(inherited))) {
      this.#create(vscode.ViewColumn.Active);
    }
  }

  #create(viewColumn: vscode.ViewColumn, preserveFocus = false): void {
    const { viewType, title } = this.kind;
    // Kept while hidden, so that it keeps its place and an answer that comes late still finds it.
    const options = { retainContextWhenHidden: true };
    const place = { viewColumn, preserveFocus };
    this.#adopt(vscode.window.createWebviewPanel(viewType, title, place, options));
  }

  #adopt(panel: vscode.WebviewPanel): void {
    if (this.#open) {
      panel.dispose();
      return;
    }
    const loading = this.kind.present(panel).catch((error: unknown) => void showError(error));
    const presenter = { dispose: () => void loading.then((loaded) => loaded?.dispose()) };
    this.#open = { panel, presenter };
    panel.onDidDispose(() => {
      presenter.dispose();
      this.#open = undefined;
    });
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    loadPage(panel.webview, this.extensionUri, this.kind);
  }

  /** After a restart of the extension host alone, the page stays with nobody to answer it. */
  #checkLater(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const dead = webviewTabs(this.kind.viewType).find(({ isActive }) => isActive);
      if (dead && !this.#open) {
        // The new one comes first, or a group with no other tab would close.
        this.#create(dead.group.viewColumn, true);
        void vscode.window.tabGroups.close(dead, true);
      }
    }, HANDOVER_MS);
  }
}
