// usage: main.ts [--runs N] [--profile] [transfer]
import { runMain } from '../../scripts/support/run';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measureTransfer } from './transfer';

runMain(async () => {
  const options = readOptions({ transfer: measureTransfer }, 3);

  console.log(`\nMedians of ${options.runs} runs on ${describeMachine()}\n`);
  await measureAll(options);
});
