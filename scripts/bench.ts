// usage: bench.ts NAME [argument for the benchmark...]
import path from 'node:path';
import { setUp } from './setup/needs';
import { loopbackOnly } from './support/loopback-only';
import { ROOT } from './support/paths';
import { run, runMain, runScript } from './support/run';

runMain(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  await setUp(['editor']);
  await runScript('package');
  const main = path.join(ROOT, 'bench', name, 'main.ts');
  await run(await loopbackOnly([process.execPath, '--import', 'tsx', main, ...args]));
});
