// usage: main.ts [--runs N] [--profile] [edits|folders...]
import { runMain } from '../../scripts/support/run';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measureEdits } from './edits';
import { measureFolders } from './folders';

runMain(async () => {
  const options = readOptions({ edits: measureEdits, folders: measureFolders }, 50);

  console.log(`\nMedians of ${options.runs} turns, or of a few starts, on ${describeMachine()}\n`);
  await measureAll(options);
});
