import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../common/errors';
import { runGit } from '../git';

const CHECKOUT_LIMIT_MS = 10 * 60_000;

export interface Checkout {
  top: string;
  /** The `.git` folder that all the worktrees of a repository share. */
  repository: string;
  isWorktree: boolean;
}

/** Throws for a folder that is in no repository. */
export async function checkoutOf(folder: string, env: NodeJS.ProcessEnv): Promise<Checkout> {
  const args = ['rev-parse', '--show-toplevel', '--git-common-dir', '--git-dir'];
  const [top = '', repository = '', own] = (await runGit(args, { folder, env }))
    .split('\n')
    .map((line) => realpathSync.native(path.resolve(folder, line)));
  return { top, repository, isWorktree: own !== repository };
}

/**
 * Checks a new branch out beside the repository of `folder`, as `<repository>-<branch>`. Answers
 * with the folder's twin there.
 */
export async function createWorktree(
  folder: string,
  branch: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  try {
    const { top } = await checkoutOf(folder, env);
    // Git would read such a name as an option, or as an earlier branch.
    if (/^(-|@\{|$)/.test(branch)) {
      throw new Error(`'${branch}' is not a valid branch name`);
    }
    await runGit(['check-ref-format', '--branch', branch], { folder, env });
    const worktree = `${top}-${branch.replace(/[^\p{L}\p{N}._-]+/gu, '-')}`;
    // Otherwise git would make the branch, and only then refuse.
    if (existsSync(worktree)) {
      throw new Error(`${worktree} already exists`);
    }
    await runGit(['worktree', 'add', '-b', branch, worktree], { folder, env }, CHECKOUT_LIMIT_MS);
    const twin = path.join(worktree, path.relative(top, realpathSync.native(folder)));
    return existsSync(twin) ? twin : worktree;
  } catch (error) {
    throw new Error(`Cannot create a worktree of ${folder}: ${messageOf(error)}`, { cause: error });
  }
}
