import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../agents/locate/find';

const TIME_LIMIT_MS = 5000;

/** The folder's branch, or the short hash of a detached HEAD. Empty outside a repository. */
export async function currentBranch(folder: string, env: NodeJS.ProcessEnv): Promise<string> {
  const git = await findProgram('git', { env, signal: new AbortController().signal });
  if (!git) {
    return '';
  }
  const options = { cwd: folder, env: git.env, timeout: TIME_LIMIT_MS, windowsHide: true };
  const answerTo = (...args: string[]): Promise<string> =>
    promisify(execFile)(git.path, args, options).then(
      ({ stdout }) => stdout.trim(),
      () => '',
    );
  return (await answerTo('branch', '--show-current')) || answerTo('rev-parse', '--short', 'HEAD');
}
