import type { Page } from 'playwright-core';

const PARTS = {
  list: '.quick-input-widget',
  dialog: '.monaco-dialog-box',
  menu: '.monaco-menu',
  tooltip: '.workbench-hover',
  notification: '.notification-list-item',
  tab: '.part.editor [role=tab]',
  'side bar': '.part.sidebar',
  'bottom panel': '.part.panel',
};

/** The text of each part that is on show, a line each. */
export async function describeWindow(page: Page): Promise<string> {
  const lines: string[] = [];
  for (const [part, selector] of page.isClosed() ? [] : Object.entries(PARTS)) {
    const texts = await page.locator(`${selector}:visible`).allInnerTexts();
    lines.push(...texts.map((text) => `  ${part}: ${text.replace(/\s+/g, ' ').slice(0, 300)}`));
  }
  return lines.join('\n');
}
