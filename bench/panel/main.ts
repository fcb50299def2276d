// usage: main.ts [--runs N] [--profile] [flood|tools|enter|history|team...]
import { mkdir, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { ROOT } from '../../scripts/support/paths';
import { runMain } from '../../scripts/support/run';
import { MEASUREMENTS } from './measurements';
import { describe } from './report';
import { withWindow } from './window';

runMain(async () => {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' }, profile: { type: 'boolean' } },
    allowPositionals: true,
  });
  const runs = Number(values.runs);
  const known = Object.keys(MEASUREMENTS);
  if (!Number.isInteger(runs) || runs < 1 || positionals.some((name) => !known.includes(name))) {
    throw new Error(`usage: [--runs N] [--profile] [${known.join('|')}...]`);
  }
  const chosen = Object.entries(MEASUREMENTS).filter(
    ([name]) => positionals.length === 0 || positionals.includes(name),
  );

  await withWindow(async (window) => {
    const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model ?? 'a processor'}`;
    console.log(`\nMedians of ${runs}, with their range, on ${machine}\n`);
    for (const [name, measure] of chosen) {
      const stopProfiling = values.profile ? await profile(window.page, name) : undefined;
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
  return async () => {
    const file = path.join(ROOT, 'test-results', `${name}.cpuprofile`);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify((await session.send('Profiler.stop')).profile));
    console.log(`Wrote ${file}`);
  };
}
