// usage: main.ts [--runs N] [--profile] [save|idle|burst|tie-off...]
import { runMain } from '../../scripts/support/run';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measureBurst, measureIdle, measureSave, measureTieOff } from './measurements';

runMain(async () => {
  const options = readOptions(
    { save: measureSave, idle: measureIdle, burst: measureBurst, 'tie-off': measureTieOff },
    20,
  );

  console.log(`\nMedians of ${options.runs} runs or more, on ${describeMachine()}\n`);
  await measureAll(options);
});
