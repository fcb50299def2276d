import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../agents/locate/find';
import { messageOf } from '../common/errors';

export interface GitCall {
  folder: string;
  input?: string;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  limitMs?: number;
  limitBytes?: number;
  signal?: AbortSignal;
}

/** What git prints. A failure is thrown with git's own words. */
export type Git = (args: string[], call: GitCall) => Promise<Buffer>;

/** A repository's configuration can name a program as its file monitor. */
const NO_MONITOR = ['-c', 'core.fsmonitor='];

/** Looking can take a login shell, so keep the answer if git is asked often. */
export async function findGit(env: NodeJS.ProcessEnv): Promise<Git | undefined> {
  const program = await findProgram('git', { env, signal: new AbortController().signal });
  if (!program) {
    return undefined;
  }
  return async (args, call) => {
    const running = promisify(execFile)(program.path, [...NO_MONITOR, ...args], {
      cwd: call.folder,
      env: { ...program.env, ...call.env },
      encoding: 'buffer',
      timeout: call.limitMs,
      maxBuffer: call.limitBytes ?? Infinity,
      signal: call.signal,
      windowsHide: true,
    });
    // Git may end without reading its input, and then its exit code tells why.
    running.child.stdin?.on('error', () => undefined).end(call.input);
    try {
      return (await running).stdout;
    } catch (error) {
      throw new Error(lastWordsOf(error) || messageOf(error), { cause: error });
    }
  };
}

/** Runs git once, and answers with its trimmed text. */
export async function runGit(
  args: string[],
  { folder, env }: { folder: string; env: NodeJS.ProcessEnv },
  limitMs = 5000,
): Promise<string> {
  const git = await findGit(env);
  if (!git) {
    throw new Error('Git is not installed.');
  }
  return (await git(args, { folder, limitMs })).toString().trim();
}

function lastWordsOf(error: unknown): string {
  const stderr = (error as { stderr?: Buffer }).stderr?.toString() ?? '';
  return (stderr.trim().split('\n').at(-1) ?? '').replace(/^fatal: /, '');
}
