// usage: bench.ts NAME [argument for the benchmark...]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { setUp } from './setup/needs';
import { loopbackOnly } from './support/loopback-only';
import { ROOT } from './support/paths';
import { run, runMain, runScript, type Command } from './support/run';

const IN_AN_EDITOR = ['host', 'panel', 'timeline'];

runMain(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  await bench(name, args);
  // The goals of scale include those of the extension host.
  if (name === 'ledger' && !namesMeasurements(args)) {
    await bench('host', args);
  }
});

async function bench(name: string, args: string[]): Promise<void> {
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
}

function namesMeasurements(args: string[]): boolean {
  const options = { runs: { type: 'string' } } as const;
  return parseArgs({ args, options, strict: false }).positionals.length > 0;
}
