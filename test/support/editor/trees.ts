import type { Locator, Page } from 'playwright-core';

/** VS Code holds a tree's refresh back for 200 ms after the one before. */
const REST_MS = 300;
/** Some trees never rest, while agents stream. */
const LONGEST_MS = 3000;

/**
 * Resolves once no tree has a refresh on its way. While a row's parent is refreshed, the extension
 * host has forgotten the row, and a command that is chosen on it just then is given nothing.
 */
export function treesAtRest(page: Page): Promise<void> {
  return page.evaluate(
    async ({ restMs, longestMs }) => {
      const start = performance.now();
      let changed = start;
      const observer = new MutationObserver(() => (changed = performance.now()));
      for (const tree of document.querySelectorAll('.customview-tree')) {
        observer.observe(tree, { subtree: true, childList: true, characterData: true });
      }
      while (performance.now() < Math.min(changed + restMs, start + longestMs)) {
        await new Promise((resolve) => setTimeout(resolve, 25));
      }
      observer.disconnect();
    },
    { restMs: REST_MS, longestMs: LONGEST_MS },
  );
}

/** Waits for the row first, because the change that brings it is often followed by others. */
export async function rowAtRest(row: Locator): Promise<void> {
  await row.waitFor();
  await treesAtRest(row.page());
}
