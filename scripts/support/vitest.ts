import path from 'node:path';
import type { Project } from '../setup/needs';
import { loopbackOnly } from './loopback-only';
import { ROOT } from './paths';
import { run, type Command } from './run';

export const VITEST = path.join(ROOT, 'node_modules', 'vitest', 'vitest.mjs');

export async function runVitest(project: Project, args: string[]): Promise<void> {
  const vitest: Command = [process.execPath, VITEST, 'run', '--project', project, ...args];
  // The editor and the real agents are other people's programs, which would call home.
  await run(project === 'core' ? vitest : await loopbackOnly(vitest));
}
