import type { Page } from 'playwright-core';

const USUAL_MS = 250;
const WEBVIEW_HOST = '/webview/browser/pre/index.html';

/**
 * VS Code learns that a webview has the focus by looking every 250 ms, so a quick test is noticed
 * on some runs and not on others. A much longer or shorter interval shows which tests depend on it.
 */
export async function sampleFocusEvery(page: Page, intervalMs: number): Promise<void> {
  await page.addInitScript(`
    if (location.pathname.includes('${WEBVIEW_HOST}')) {
      const repeat = setInterval;
      window.setInterval = (look, ms) => repeat(look, ms === ${USUAL_MS} ? ${intervalMs} : ms);
    }
  `);
}
