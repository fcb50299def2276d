import { findGit, type Git } from './git';

/** What differs from the last commit. The lines of untracked files are not counted. */
export interface Uncommitted {
  files: number;
  added: number;
  removed: number;
}

/** Answers with nothing outside a repository, and without git. */
export type Counter = (folder: string) => Promise<Uncommitted | undefined>;

const LIMITS = { limitMs: 20_000, limitBytes: 16 * 1024 * 1024 };

/** Looks for git once, because that can take a login shell and a counter is asked often. */
export async function makeCounter(env: NodeJS.ProcessEnv): Promise<Counter> {
  const git = await findGit(env);
  return async (folder) => git && count(git, folder).catch(() => undefined);
}

async function count(git: Git, folder: string): Promise<Uncommitted> {
  async function linesOf(...args: string[]): Promise<string[]> {
    const output = await git(args, { ...LIMITS, folder });
    return output.toString().split('\n').filter(Boolean);
  }

  const hasCommit = (await linesOf('rev-parse', '--revs-only', 'HEAD')).length > 0;
  // Unlike `git diff`, these never lock the index, which would fail an agent's own `git add`.
  const tracked = hasCommit
    ? await linesOf('diff-index', '--numstat', '-M', 'HEAD', '--', '.')
    : [];
  const staged = hasCommit ? [] : ['--cached'];
  const fresh = await linesOf('ls-files', '--others', '--exclude-standard', ...staged);
  // A binary file has "-" in both columns.
  const sum = (column: number): number =>
    tracked.reduce((total, line) => total + (Number(line.split('\t')[column]) || 0), 0);
  return { files: tracked.length + fresh.length, added: sum(0), removed: sum(1) };
}
