// usage: bench.ts NAME [argument for the benchmark...]
import path from 'node:path';
import { setUp } from './setup/needs';
import { loopbackOnly } from './support/loopback-only';
import { ROOT } from './support/paths';
import { run, runMain, runScript, type Command } from './support/run';

const IN_AN_EDITOR = ['host', 'panel', 'timeline'];

runMain(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  const main = path.join(ROOT, 'bench', name, 'main.ts');
  const command: Command = [process.execPath, '--expose-gc', '--import', 'tsx', main, ...args];
  if (IN_AN_EDITOR.includes(name)) {
    await setUp(['editor']);
    await runScript('package');
    await run(await loopbackOnly(command));
  } else {
    await runScript('build');
    await run(command);
  }
});
