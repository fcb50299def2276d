// usage: main.ts [--runs N] [--profile]
import { runMain } from '../../scripts/support/run';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measurePriming } from './priming';

runMain(async () => {
  const options = readOptions({ priming: measurePriming }, 5);

  console.log(`\nMedians of ${options.runs} primers on ${describeMachine()}\n`);
  await measureAll(options);
});
