// usage: main.ts [--runs N] [--profile] [size|activation|stall...]
import { runMain } from '../../scripts/support/run';
import { installProbe } from '../../test/support/editor/host-probe/probe';
import { describeMachine, readOptions } from '../options';
import { withWindow } from '../panel/window';
import { describe } from '../report';
import { MEASUREMENTS } from './measurements';

runMain(async () => {
  const { chosen, ...options } = readOptions(MEASUREMENTS, 5);

  await withWindow(async (window) => {
    console.log(`\nMedians of ${options.runs}, with their range, on ${describeMachine()}\n`);
    for (const [, measure] of chosen) {
      for await (const figure of measure(window, options)) {
        console.log(describe(figure));
      }
    }
  }, installProbe);
});
