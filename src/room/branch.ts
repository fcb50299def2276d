import { runGit } from './git';

/** The folder's branch, or the short hash of a detached HEAD. Empty outside a repository. */
export async function currentBranch(folder: string, env: NodeJS.ProcessEnv): Promise<string> {
  const answerTo = (...args: string[]): Promise<string> =>
    runGit(args, { folder, env }).catch(() => '');
  return (await answerTo('branch', '--show-current')) || answerTo('rev-parse', '--short', 'HEAD');
}
