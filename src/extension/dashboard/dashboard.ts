import * as vscode from 'vscode';
import { bringToFront, webviewTabs } from '../panel/editor-tabs';
import { loadPage } from '../panel/page';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';
import { DashboardPresenter } from './presenter';

const VIEW_TYPE = 'quipu.dashboard';
const TITLE = 'Dashboard';
/** How long the editor gets to hand over a restored tab that is in front. */
const HANDOVER_MS = 10_000;

/** The one editor tab that shows all the window's agents. */
export class Dashboard implements vscode.Disposable {
  readonly #listeners = vscode.Disposable.from(
    register('quipu.showDashboard', () => this.#show()),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => {
        this.#adopt(panel);
        return Promise.resolve();
      },
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => this.#checkLater()),
  );
  #open: { panel: vscode.WebviewPanel; presenter: DashboardPresenter } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly rooms: Rooms,
    private readonly terminals: Terminals,
  ) {
    this.#checkLater();
  }

  /** Leaves the tab itself open, for the editor to restore. */
  dispose(): void {
    clearTimeout(this.#timer);
    this.#listeners.dispose();
    this.#open?.presenter.dispose();
  }

  async #show(): Promise<void> {
    const [inherited] = webviewTabs(VIEW_TYPE);
    if (this.#open) {
      this.#open.panel.reveal(this.#open.panel.viewColumn);
    } else if (!inherited || !(await bringToFront(inherited))) {
      this.#create(vscode.ViewColumn.Active);
    }
  }

  #create(viewColumn: vscode.ViewColumn, preserveFocus = false): void {
    // Kept while hidden, so that a prompt which fails meanwhile still comes back to its card.
    const options = { retainContextWhenHidden: true };
    const place = { viewColumn, preserveFocus };
    this.#adopt(vscode.window.createWebviewPanel(VIEW_TYPE, TITLE, place, options));
  }

  #adopt(panel: vscode.WebviewPanel): void {
    if (this.#open) {
      panel.dispose();
      return;
    }
    const presenter = new DashboardPresenter(panel, this.rooms, this.terminals);
    this.#open = { panel, presenter };
    panel.onDidDispose(() => {
      presenter.dispose();
      this.#open = undefined;
    });
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    loadPage(panel.webview, this.extensionUri, { bundle: 'dashboard-page', title: TITLE });
  }

  /** After a restart of the extension host alone, the page stays with nobody to answer it. */
  #checkLater(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const dead = webviewTabs(VIEW_TYPE).find(({ isActive }) => isActive);
      if (dead && !this.#open) {
        // The new one comes first, or a group with no other tab would close.
        this.#create(dead.group.viewColumn, true);
        void vscode.window.tabGroups.close(dead, true);
      }
    }, HANDOVER_MS);
  }
}
