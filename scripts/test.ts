// usage: test.ts all|editor|real-agents [argument for vitest...]
import { setUp, type Project } from './setup/needs';
import { announce, runMain, runScript } from './support/run';
import { runVitest } from './support/vitest';

const CHECKS = ['format', 'lint', 'types', 'layers'];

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
    await runVitest(project, vitestArguments);
  }
});
