import type { Locator } from 'playwright-core';
import type { Workbench } from './workbench';

/** Enough for thirteen rows. */
const LIST_HEIGHT = 310;

/** The questions, the dialogs and the status item of sharing. */
export class SharingControls {
  readonly status: Locator;
  readonly dialog: Locator;

  constructor(private readonly window: Workbench) {
    this.status = window.page.locator('[id="quipu.quipu.sharing"]');
    this.dialog = window.page.locator('.monaco-dialog-box');
  }

  /** Waits for the box by its placeholder, since the one before it may still be on show. */
  async answer(placeholder: string, text: string): Promise<void> {
    const input = this.window.page.getByPlaceholder(placeholder);
    await input.fill(text);
    await input.press('Enter');
  }

  /** Waits until the open box objects with this text, and answers with all that it says. */
  complaint(text: string): Promise<string> {
    return this.window.page.locator('.quick-input-message', { hasText: text }).innerText();
  }

  press(name: string): Promise<void> {
    return this.dialog.getByRole('button', { name, exact: true }).click();
  }

  /** Waits until the pattern matches the whole text of the status item. */
  statusIs(pattern: string): Promise<void> {
    return this.status.filter({ hasText: new RegExp(`^\\s*${pattern}\\s*$`) }).waitFor();
  }

  /** Waits until the status item gives this reason to a screen reader. */
  statusExplains(reason: string): Promise<void> {
    return this.status.getByRole('button', { name: reason }).waitFor();
  }

  async openConversation(title: string): Promise<void> {
    const header = this.window.page.locator('.sidebar .pane-header', { hasText: title });
    await this.window.clickInTree(this.window.treeRows(title).first());
    await header.waitFor();
  }

  memberRow(name: string): Locator {
    return this.window.page.getByRole('treeitem', { name: `${name}, member,` });
  }

  /** VS Code draws only the rows that are in sight, and members come last. */
  async enlargeAgentList(): Promise<void> {
    const { page } = this.window;
    const box = await page.locator('.sidebar .pane').first().boundingBox();
    if (!box) {
      throw new Error('The agent list is hidden.');
    }
    await page.mouse.move(box.x + 10, box.y + box.height);
    await page.mouse.down();
    await page.mouse.move(box.x + 10, box.y + LIST_HEIGHT);
    await page.mouse.up();
  }
}
