// Runs a command with no network but loopback.
import { loopbackOnly } from './support/loopback-only';
import { run, runMain } from './support/run';

runMain(async () => {
  const [program, ...args] = process.argv.slice(2);
  if (program === undefined) {
    throw new Error('usage: isolated.ts COMMAND [ARGUMENT...]');
  }
  await run(await loopbackOnly([program, ...args]), { cwd: process.cwd() });
});
