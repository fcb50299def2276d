import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../agents/locate/find';
import { messageOf } from '../common/errors';

/** What git prints. A failure is thrown with git's own words. */
export async function runGit(
  args: string[],
  { folder, env }: { folder: string; env: NodeJS.ProcessEnv },
  limitMs = 5000,
): Promise<string> {
  const git = await findProgram('git', { env, signal: new AbortController().signal });
  if (!git) {
    throw new Error('Git is not installed.');
  }
  const options = { cwd: folder, env: git.env, timeout: limitMs, windowsHide: true };
  try {
    return (await promisify(execFile)(git.path, args, options)).stdout.trim();
  } catch (error) {
    const lastLine = (error as { stderr?: string }).stderr?.trim().split('\n').at(-1) ?? '';
    throw new Error(lastLine.replace(/^fatal: /, '') || messageOf(error), { cause: error });
  }
}
