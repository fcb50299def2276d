import type { Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import { ATTEMPT, PATIENCE } from './patience';

type Open = () => Promise<void> | undefined;

/** Whichever menu is open. It closes when a page takes the focus, and no setting keeps it open. */
export class Menu {
  readonly element: Locator;

  constructor(private readonly page: Page) {
    this.element = page.locator('.monaco-menu').first();
  }

  /** Opens it again as often as `use` finds it closed. */
  whileOpen<Value>(open: Open, use: () => Promise<Value>): Promise<Value> {
    return vi.waitFor(async () => {
      if (!(await this.element.isVisible())) {
        await this.#open(open);
      }
      return use();
    }, PATIENCE);
  }

  /** Opens it anew for each try, since an open one does not learn what now applies. */
  afresh<Value>(open: Open, use: () => Promise<Value>): Promise<Value> {
    return vi.waitFor(async () => {
      if (await this.element.isVisible()) {
        await this.close();
      }
      await this.#open(open);
      return use();
    }, PATIENCE);
  }

  /** By keyboard, because a menu ignores a click that comes right after it has opened. */
  async press(item: Locator): Promise<void> {
    await item.hover(ATTEMPT);
    await item.press('Enter', ATTEMPT);
  }

  async readAndClose(selector: string): Promise<string[]> {
    const items = await this.element.locator(`${selector} .action-label`).allInnerTexts();
    if (!(await this.element.isVisible())) {
      throw new Error('The menu closed while it was read.');
    }
    await this.close();
    return items;
  }

  async close(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.element.waitFor({ state: 'hidden' });
  }

  async #open(open: Open): Promise<void> {
    await open();
    await this.element.waitFor(ATTEMPT);
  }
}
