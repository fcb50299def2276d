import axe from 'axe-core';
import type { Locator } from 'playwright-core';

/** What axe-core finds serious or critical in the page of that element, one line for each place. */
export async function seriousViolations(element: Locator): Promise<string[]> {
  const frame = await (await element.elementHandle())?.ownerFrame();
  if (!frame) {
    throw new Error('The panel has no page to check.');
  }
  // The page's policy forbids a script tag, but does not bind the debugger.
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate<axe.AxeResults>(
    `axe.run(document, { iframes: false, resultTypes: ['violations'] })`,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}\n${failureSummary}`),
    );
}
