import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import { ROOT } from '../sandbox';
import type { Settings } from './code-server';
import { exactly } from './exactly';
import { reviewLooks, setSideBarWidth, useTheme, WIDTHS, type Theme } from './looks';
import { Menu } from './menu';
import { Panel } from './panel';
import { ATTEMPT, PATIENCE } from './patience';
import { QuickPick } from './quick-pick';
import { SavedTerminals } from './saved-terminals';
import { clickAtOnce, rowAtRest, treesAtRest } from './trees';

export { PATIENCE, WIDTHS };

const TOAST = { timeout: 30_000 };

/** One window of VS Code, driven as a user would. */
export class Workbench {
  /** The side panel. */
  readonly panel: Panel;
  /** The text box of the open quick pick. */
  readonly pickInput: Locator;
  readonly quickPick: QuickPick;
  readonly menu: Menu;
  readonly savedTerminals: SavedTerminals;
  /** What was last right-clicked. */
  #menuOwner: Locator | undefined;

  constructor(readonly page: Page) {
    this.panel = new Panel(page);
    this.quickPick = new QuickPick(page);
    this.pickInput = this.quickPick.input;
    this.menu = new Menu(page);
    this.savedTerminals = new SavedTerminals(page);
  }

  /** The workbench is drawn well before its extensions are registered. */
  async ready(): Promise<void> {
    await this.page.waitForFunction(
      `['code/didLoadExtensions', 'code/didStartWorkbench']
        .every((mark) => performance.getEntriesByName(mark).length > 0)`,
    );
  }

  async load(address: string): Promise<void> {
    await this.page.goto(address);
    await this.ready();
    const workspace = new URL(address).searchParams.get('workspace');
    // Now and then a workspace file comes up with none of its folders, and stays so.
    if (workspace && !(await this.#listsFolders())) {
      console.warn(`VS Code opened ${workspace} without its folders, so it is loaded again.`);
      await this.page.goto(address);
      await this.ready();
    }
  }

  /** Runs a command by its full title. */
  async command(title: string): Promise<void> {
    await this.quickPick.open(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.quickPick.open(name, name);
    await this.page.getByRole('tab', { name }).waitFor();
  }

  /** Chooses a row of the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.quickPick.row(label).click();
  }

  /** The rows of the open quick pick that contain the text. */
  pickRows(text: string | RegExp = ''): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: text });
  }

  /** Resolves once the panel shows the new conversation. */
  async newConversation(agentTitle?: string): Promise<void> {
    const isOpen = await this.page.locator(Panel.FRAME).isVisible();
    const previous = isOpen ? await this.panel.composer.elementHandles() : [];
    if (agentTitle) {
      await this.command('Quipu: New Conversation with Agent...');
      await this.pick(agentTitle);
    } else {
      await this.command('Quipu: New Conversation');
    }
    await previous[0]?.waitForElementState('hidden');
    await this.panel.composer.waitFor();
  }

  async showQuipu(): Promise<void> {
    await this.command('Quipu: Focus on Conversation View');
  }

  /** The editor tabs whose title contains the text. */
  tabs(text: string | RegExp = ''): Locator {
    return this.page.locator('.part.editor [role=tab]', { hasText: text });
  }

  /** None shows as unsaved while Auto Save has a delay of a second or less. */
  dirtyTabs(): Locator {
    return this.page.locator('.part.editor .tab.dirty');
  }

  /** Makes its group the one where files open. A click in its page does that late, or never. */
  async activateTab(text: string | RegExp): Promise<void> {
    const active = this.page.locator('.editor-group-container.active .tab.active');
    // Late word of another page's focus can undo the click.
    await vi.waitFor(async () => {
      await this.tabs(text).click();
      await active.filter({ hasText: text }).waitFor(ATTEMPT);
    }, PATIENCE);
  }

  /** A page reports its focus late, so Close Editor might close that page instead. */
  async closeTab(text: string | RegExp): Promise<void> {
    await this.tabs(text)
      .getByRole('button', { name: /^Close/ })
      .click();
    await this.tabs(text).waitFor({ state: 'detached' });
  }

  /** The panel of a tab that is in front in its group. Ask again after a reload. */
  async panelInTab(title: string): Promise<Panel> {
    const group = this.page.locator('.editor-group-container', {
      has: this.page.locator('.tab.active', { hasText: title }),
    });
    // A webview is no child of its group: VS Code lays it over the group.
    const name = await vi.waitUntil(async () => {
      const area = await group.boundingBox();
      for (const frame of await this.page.locator(`${Panel.TAB_FRAMES}:visible`).all()) {
        const box = await frame.boundingBox();
        if (area && box && Math.abs(box.x - area.x) < 10) {
          return frame.getAttribute('name');
        }
      }
      return undefined;
    }, PATIENCE);
    return new Panel(this.page, `${Panel.TAB_FRAMES}[name="${name}"]`);
  }

  /** The rows of the agent list that contain the text. */
  treeRows(text: string | RegExp = ''): Locator {
    return this.page.locator('.sidebar .customview-tree [role=treeitem]', { hasText: text });
  }

  /** Clicks a row of any tree. */
  async clickInTree(row: Locator): Promise<void> {
    await rowAtRest(row);
    await clickAtOnce(row);
  }

  /** Right-clicks, and lists what the menu offers. */
  async openMenu(element: Locator): Promise<string[]> {
    this.#menuOwner = element;
    const labels = this.page.locator('.monaco-menu [role=menuitem] .action-label');
    return this.#inMenu(async () => {
      const texts = await labels.allInnerTexts();
      await labels.first().waitFor(ATTEMPT);
      return texts;
    });
  }

  async chooseInMenu(name: string): Promise<void> {
    const item = this.page.getByRole('menuitem', { name, exact: true });
    await this.#inMenu(async () => {
      await treesAtRest(this.page);
      await this.menu.press(item);
    });
  }

  /** Clicks a button in the title bar of one of Quipu's views. */
  async clickInTitle(view: 'Agents' | 'Conversation', name: string): Promise<void> {
    const header = this.page.locator('.sidebar .pane-header', {
      has: this.page.locator('h3', { hasText: exactly(view) }),
    });
    await header.hover();
    await header.getByRole('button', { name }).click();
  }

  /** Notifications that contain the text, as toasts or in the open notification centre. */
  notifications(text: string | RegExp = ''): Locator {
    return this.page.locator('.notification-list-item:visible', { hasText: text });
  }

  /**
   * Waits for a notification. VS Code gives no toast to a fourth one within 800 ms, which a fast
   * machine reaches, and a toast fades on a slow one. So one that does not show is sought in the
   * centre, which lists them all.
   */
  async notified(text: string | RegExp): Promise<void> {
    const notification = this.notifications(text).first();
    try {
      await notification.waitFor(TOAST);
    } catch {
      await this.openNotificationCentre();
      await notification.waitFor();
    }
  }

  async notificationText(text: string | RegExp): Promise<string> {
    await this.notified(text);
    return this.notifications(text).innerText();
  }

  async answer(text: string | RegExp, button: string): Promise<void> {
    await this.notified(text);
    await this.notifications(text).getByRole('button', { name: button, exact: true }).click();
  }

  /** Toasts fade after some seconds; in the centre, notifications wait for a slow test. */
  async openNotificationCentre(): Promise<void> {
    await this.command('Notifications: Show Notifications');
  }

  async clearNotifications(): Promise<void> {
    await this.command('Notifications: Clear All Notifications');
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await loaded;
    await this.ready();
  }

  /** Through the editor, because code-server does not watch the file. */
  async replaceUserSettings(settings: Settings): Promise<void> {
    await this.command('Preferences: Open User Settings (JSON)');
    await this.page.locator('.editor-instance .view-lines').click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(JSON.stringify(settings));
    await this.command('File: Save');
    await this.command('View: Close Editor');
  }

  useTheme(theme: Theme, panel = this.panel): Promise<void> {
    return useTheme(this, theme, panel);
  }

  reviewLooks(name: string): Promise<string[]> {
    return reviewLooks(this, name);
  }

  setSideBarWidth(width: number): Promise<void> {
    return setSideBarWidth(this.page, width);
  }

  /** Makes the page that many times slower, and leaves the extension host as fast as it is. */
  async slowDown(rate: number): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    await session.send('Emulation.setCPUThrottlingRate', { rate });
  }

  async screenshot(name: string): Promise<void> {
    const file = `${name.replace(/\W+/g, '-').slice(0, 80)}.png`;
    if (!this.page.isClosed()) {
      await this.page.screenshot({ path: path.join(ROOT, 'test-results', file) });
    }
  }

  /** Leaves the page, which tells the extension host to shut down. */
  async close(): Promise<void> {
    await this.page.goto('about:blank');
    await this.page.close();
  }

  #inMenu<Value>(use: () => Promise<Value>): Promise<Value> {
    return this.menu.whileOpen(() => this.#menuOwner?.click({ ...ATTEMPT, button: 'right' }), use);
  }

  /** A new window shows the Explorer, and one that comes back may show Quipu's lists. */
  #listsFolders(): Promise<boolean> {
    const rows = this.page.locator('.explorer-folders-view [role=treeitem]').or(this.treeRows());
    return rows
      .first()
      .waitFor({ timeout: 15_000 })
      .then(
        () => true,
        () => false,
      );
  }
}
