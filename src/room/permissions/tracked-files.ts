import path from 'node:path';
import type { Comparison, Tracked, Untracked } from '../../policy/surroundings';
import { findGit } from '../git';

/** What git prints, cut at `separator`. Undefined if it fails. */
type Git = (args: string[], separator?: string) => Promise<string[] | undefined>;

const NAMES = ['--name-only', '--relative', '-z'];
const DIFF_TREE = ['diff-tree', '-r', '-m', '--root', '--no-commit-id', ...NAMES];
/** One revision, and neither an option nor a range. */
const REVISION = /^(?!.*\.\.)[\w@][\w@{}~^./-]{0,200}$/;
const MOST_REVISIONS = 8;

const IGNORED = {
  not: ['--exclude-standard'],
  too: [],
  only: ['--exclude-standard', '--ignored'],
};

/** Includes a file whose removal is not committed yet, since a diff shows its text. */
export async function trackedFiles(
  folder: string,
  which: Tracked,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const git = await gitIn(folder, env);
  const narrowed =
    which === 'all'
      ? undefined
      : await (which === 'changed' ? changedSince('HEAD', git) : differing(which, git));
  // Git could not tell, as before the first commit, when there is no HEAD and every file is new.
  const names = narrowed ?? [
    ...((await changedSince('HEAD', git)) ?? []),
    ...((await git(['ls-files', '-z'])) ?? []),
  ];
  return [...new Set(names)].map((name) => path.join(folder, name));
}

export async function untrackedFiles(
  folder: string,
  { ignored, alsoIgnored, pathspecs }: Untracked,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const git = await gitIn(folder, env);
  const options = [...IGNORED[ignored], ...alsoIgnored.map((pattern) => `--exclude=${pattern}`)];
  const names = await git(['ls-files', '-z', '--others', ...options, '--', ...pathspecs]);
  return (names ?? []).map((name) => path.join(folder, name));
}

async function differing({ kind, revisions }: Comparison, git: Git): Promise<string[] | undefined> {
  const isValid =
    revisions.length <= MOST_REVISIONS && revisions.every((each) => REVISION.test(each));
  const commits = isValid ? await together(revisions.map((each) => resolve(each, git))) : undefined;
  const [from, to] = commits ?? [];
  if (!commits || from === undefined) {
    return undefined;
  }
  const compare = (...sides: string[]): ReturnType<Git> =>
    git([...DIFF_TREE, '--end-of-options', ...sides, '--']);
  if (kind === 'commits') {
    return together(commits.map((commit) => compare(commit)));
  }
  if (to === undefined) {
    return changedSince(from, git);
  }
  const bases =
    kind === 'since-fork'
      ? await git(['merge-base', '--all', '--end-of-options', from, to], '\n')
      : [from];
  return bases && together(bases.map((base) => compare(base, to)));
}

function resolve(revision: string, git: Git): ReturnType<Git> {
  return git(['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`], '\n');
}

/** On disk or in the index. `commit` is HEAD or a hash. */
function changedSince(commit: string, git: Git): ReturnType<Git> {
  return together([
    git(['diff-index', ...NAMES, commit, '--']),
    git(['diff-index', ...NAMES, '--cached', commit, '--']),
  ]);
}

/** Undefined if any of them is. */
async function together(answers: ReturnType<Git>[]): ReturnType<Git> {
  const lists = await Promise.all(answers);
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

async function gitIn(folder: string, env: NodeJS.ProcessEnv): Promise<Git> {
  const git = await findGit(env);
  return async (args, separator = '\0') => {
    const output = await git?.(args, { folder }).catch(() => undefined);
    return output?.toString().split(separator).filter(Boolean);
  };
}
