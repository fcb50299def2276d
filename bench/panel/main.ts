// usage: main.ts [--runs N] [--profile] [flood|tools|enter|history|team...]
import type { Page } from 'playwright-core';
import { runMain } from '../../scripts/support/run';
import { describeMachine, readOptions, saveProfile } from '../options';
import { describe } from '../report';
import { MEASUREMENTS } from './measurements';
import { withWindow } from './window';

runMain(async () => {
  const { runs, isProfiling, chosen } = readOptions(MEASUREMENTS, 5);

  await withWindow(async (window) => {
    console.log(`\nMedians of ${runs}, with their range, on ${describeMachine()}\n`);
    for (const [name, measure] of chosen) {
      const stopProfiling = isProfiling ? await profile(window.page, name) : undefined;
      for await (const figure of measure(window, runs)) {
        console.log(describe(figure));
      }
      await stopProfiling?.();
    }
  });
});

/** Of the thread that the workbench and its webviews share. */
async function profile(page: Page, name: string): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  await session.send('Profiler.enable');
  await session.send('Profiler.start');
  return async () => saveProfile(name, (await session.send('Profiler.stop')).profile);
}
