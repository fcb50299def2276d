import type { Locator, Page } from 'playwright-core';

/** Quipu holds a tree's refresh back for 150 ms, and VS Code for 200 ms more. */
const REST_MS = 400;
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

/**
 * Finds the row and clicks it in one task of the page. The mouse takes several, and a redraw between
 * them gives the row's element to another row.
 */
export async function clickAtOnce(row: Locator): Promise<void> {
  await row.dispatchEvent('mousedown');
  await row.dispatchEvent('click', { detail: 1 });
}

/** Presses one of the buttons that a row shows under the pointer. */
export async function pressInRow(row: Locator, name: string): Promise<void> {
  await rowAtRest(row);
  await clickAtOnce(row.getByRole('button', { name, includeHidden: true }));
}
