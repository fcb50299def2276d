import type { Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import { exactly } from './exactly';
import { ATTEMPT, PATIENCE } from './patience';

/** The list at the top of a window, which also runs commands and opens files. */
export class QuickPick {
  readonly input: Locator;

  constructor(private readonly page: Page) {
    this.input = page.locator('.quick-input-box input');
  }

  row(label: string): Locator {
    return this.page.locator('.quick-input-list .label-name', { hasText: exactly(label) }).first();
  }

  /** Soon after a start, the list may lack what is registered late. */
  async open(text: string, label: string): Promise<void> {
    const { input } = this;
    await vi.waitFor(async () => {
      if (await input.isVisible()) {
        await input.press('Escape', ATTEMPT);
      }
      // A click on the command centre works wherever the keyboard focus is.
      await this.page.locator('.command-center-center').click(ATTEMPT);
      await input.fill(text, ATTEMPT);
      await this.row(label).waitFor(ATTEMPT);
      // Long enough that only a list which has closed fails, or the command could run twice.
      await this.row(label).click({ timeout: 30_000 });
      if (await this.#stillAsks(text)) {
        throw new Error(`The list took no notice of a click on ${label}.`);
      }
    }, PATIENCE);
  }

  /** A list that is redrawn between the press and the release of the button loses the click. */
  #stillAsks(text: string): Promise<boolean> {
    return (
      this.input
        .evaluateAll(
          (inputs: HTMLInputElement[], value) =>
            inputs.some((input) => input.value === value && input.checkVisibility()),
          text,
        )
        // The command may have left the page.
        .catch(() => false)
    );
  }
}
