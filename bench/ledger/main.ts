// usage: main.ts [--runs N] [--profile] [append|10000|100000|1000000...]
import { runMain } from '../../scripts/support/run';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measureAppend } from './append';
import { Rooms } from './rooms';
import { bundleVisit } from './visitor';

const SIZES = [10_000, 100_000, 1_000_000];

runMain(async () => {
  const rooms = new Rooms();
  const bySize = SIZES.map((size) => [size, (runs: number) => rooms.measure(size, runs)] as const);
  const options = readOptions({ ...Object.fromEntries(bySize), append: measureAppend }, 5);

  bundleVisit();
  console.log(`\nMedians of ${options.runs} runs on ${describeMachine()}\n`);
  await measureAll(options);
});
