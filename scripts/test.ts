// usage: test.ts all|editor|real-agents [argument for vitest...]
import { setUp, type Project } from './setup/needs';
import { announce, runMain, runScript } from './support/run';
import { runVitest } from './support/vitest';

/** In two lanes, of which each takes a core and about as long as the other. */
const CHECKS = [['lint'], ['format', 'types', 'layers']];

runMain(async () => {
  const [suite, ...vitestArguments] = process.argv.slice(2);
  if (suite !== 'all' && suite !== 'editor' && suite !== 'real-agents') {
    throw new Error('usage: test.ts all|editor|real-agents [argument for vitest...]');
  }
  const projects: Project[] = suite === 'all' ? ['core', 'editor'] : [suite];
  await setUp(projects);
  if (suite === 'all') {
    await Promise.all(CHECKS.map(runChecks));
  }
  await runScript('package');
  for (const project of projects) {
    announce(`Running the ${project} tests`);
    await runVitest(project, vitestArguments);
  }
});

async function runChecks(checks: string[]): Promise<void> {
  for (const check of checks) {
    announce(`Checking ${check}`);
    await runScript(`check:${check}`);
  }
}
