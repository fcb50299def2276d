import type { Locator } from 'playwright-core';

/**
 * Leaves first, since a tooltip stays while the pointer rests, and Playwright does not move the
 * pointer to something that is covered.
 */
export async function pointAt(element: Locator, options?: { timeout: number }): Promise<void> {
  await element.page().mouse.move(0, 0);
  await element.hover(options);
}
