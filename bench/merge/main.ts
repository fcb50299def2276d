// usage: main.ts [--runs N] [--profile] [edits|folders...]
import { Session } from 'node:inspector/promises';
import { runMain } from '../../scripts/support/run';
import { describeMachine, readOptions, saveProfile } from '../options';
import { describe } from '../report';
import { measureEdits } from './edits';
import { measureFolders } from './folders';

runMain(async () => {
  const measurements = { edits: measureEdits, folders: measureFolders };
  const { runs, isProfiling, chosen } = readOptions(measurements, 50);

  console.log(`\nMedians of ${runs} turns, or of a few starts, on ${describeMachine()}\n`);
  for (const [name, measure] of chosen) {
    const stopProfiling = isProfiling ? await profile(name) : undefined;
    for await (const figure of measure(runs)) {
      console.log(describe(figure));
    }
    await stopProfiling?.();
  }
});

/** Of this process, which holds the room. */
async function profile(name: string): Promise<() => Promise<void>> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  return async () => {
    await saveProfile(name, (await session.post('Profiler.stop')).profile);
    session.disconnect();
  };
}
