// usage: test.ts all|editor|real-agents [argument for vitest...]
import path from 'node:path';
import { setUp, type Project } from './setup/needs';
import { loopbackOnly } from './support/loopback-only';
import { ROOT } from './support/paths';
import { announce, run, runMain, runScript, type Command } from './support/run';

const CHECKS = ['format', 'lint', 'types', 'layers'];
const VITEST = path.join(ROOT, 'node_modules', 'vitest', 'vitest.mjs');

runMain(async () => {
  const [suite, ...vitestArguments] = process.argv.slice(2);
  if (suite !== 'all' && suite !== 'editor' && suite !== 'real-agents') {
    throw new Error('usage: test.ts all|editor|real-agents [argument for vitest...]');
  }
  const projects: Project[] = suite === 'all' ? ['core', 'editor'] : [suite];
  await setUp(projects);
  for (const check of suite === 'all' ? CHECKS : []) {
    announce(`Checking ${check}`);
    await runScript(`check:${check}`);
  }
  await runScript('package');
  for (const project of projects) {
    announce(`Running the ${project} tests`);
    const vitest: Command = [
      process.execPath,
      VITEST,
      'run',
      '--project',
      project,
      ...vitestArguments,
    ];
    // The editor and the real agents are other people's programs, which would call home.
    await run(project === 'core' ? vitest : await loopbackOnly(vitest));
  }
});
