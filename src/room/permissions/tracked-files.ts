import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from '../../agents/locate/find';

const DIFFERING = ['diff-index', '--name-only', '--relative', '-z'];

/** Both kinds include a file whose removal is not committed yet, since a diff shows its text. */
export async function trackedFiles(
  folder: string,
  which: 'all' | 'changed',
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const git = await findProgram('git', { env, signal: new AbortController().signal });
  if (!git) {
    return [];
  }
  const options = { cwd: folder, env: git.env, maxBuffer: Infinity, windowsHide: true };
  const list = async (...args: string[]): Promise<string[] | undefined> => {
    // A repository's configuration can name a program as its file monitor.
    const run = promisify(execFile)(git.path, ['-c', 'core.fsmonitor=false', ...args], options);
    return (await run.catch(() => undefined))?.stdout.split('\0').filter(Boolean);
  };

  const [onDisk, staged] = await Promise.all([
    list(...DIFFERING, 'HEAD', '--'),
    list(...DIFFERING, '--cached', 'HEAD', '--'),
  ]);
  // Before the first commit there is no HEAD, and every file is new.
  const others = which === 'changed' && onDisk && staged ? [] : await list('ls-files', '-z');
  const names = new Set([onDisk, staged, others].flatMap((each) => each ?? []));
  return [...names].map((name) => path.join(folder, name));
}
