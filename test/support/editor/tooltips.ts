import type { Page } from 'playwright-core';

const TOOLTIP = '.context-view:has(.workbench-hover)';

/**
 * A tooltip opens wherever the last click left the pointer, and stays until that moves. Playwright
 * does not move it to something that is covered, and would wait for ever.
 */
export async function reachThroughTooltips(page: Page): Promise<void> {
  await page.addInitScript((rule) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(rule);
    document.adoptedStyleSheets.push(sheet);
  }, `${TOOLTIP}, ${TOOLTIP} * { pointer-events: none !important; }`);
}
