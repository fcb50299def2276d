import { setImmediate as letOthersRun } from 'node:timers/promises';

/**
 * Loads modules one by one, and lets other work run after each. In the editor each is a part of the
 * bundle, and to load all of a large feature at once would stall every extension.
 */
export async function loadInSteps(...steps: (() => Promise<unknown>)[]): Promise<void> {
  for (const step of steps) {
    await letOthersRun();
    await step();
  }
  await letOthersRun();
}
