import path from 'node:path';
import { messageOf } from '../../../../common/errors';
import { findGit, type Git } from '../../../git';
import type { CheckoutSite } from '../contract';
import { statsOf, targetStatsOf, textOf } from '../disk';
import { Repository, type Reader } from './repository';

const LIMITS = { limitMs: 20_000, limitBytes: 256 * 1024 * 1024 };

const ONLY_READING = {
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch a missing object. Only a newer git knows the first of these.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  // Set if Quipu was started by a hook, and then they lead to another repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** Finds repositories by their files, anew each time, because they come and go. */
export class Repositories {
  readonly #byTop = new Map<string, Repository>();
  #git: Promise<Git | undefined> | undefined;

  constructor(
    private readonly site: Pick<CheckoutSite, 'env' | 'log'>,
    private readonly signal: AbortSignal,
  ) {}

  /** The one whose top is this very folder. */
  at(folder: string): Repository | undefined {
    const gitDir = gitDirOf(folder);
    if (gitDir === undefined) {
      return undefined;
    }
    if (this.#byTop.get(folder)?.gitDir !== gitDir) {
      this.#byTop.set(folder, new Repository(folder, gitDir, this.#read));
    }
    return this.#byTop.get(folder);
  }

  /** The innermost one at or above the folder. */
  around(folder: string): Repository | undefined {
    const parent = path.dirname(folder);
    return this.at(folder) ?? (parent === folder ? undefined : this.around(parent));
  }

  /** Those files that lie in a repository, by repository. */
  group(files: Iterable<string>): Map<Repository, string[]> {
    const byFolder = new Map<string, Repository | undefined>();
    const groups = new Map<Repository, string[]>();
    for (const file of files) {
      const folder = path.dirname(file);
      const repository = byFolder.has(folder) ? byFolder.get(folder) : this.around(folder);
      byFolder.set(folder, repository);
      if (repository) {
        const group = groups.get(repository) ?? [];
        group.push(file);
        groups.set(repository, group);
      }
    }
    return groups;
  }

  readonly #read: Reader = async (args, reading) => {
    const { signal } = this;
    try {
      const git = await (this.#git ??= findGit(this.site.env));
      const env = { ...ONLY_READING, ...reading.env };
      return await git?.(args, { ...LIMITS, ...reading, env, signal });
    } catch (error) {
      this.site.log.trace(`git ${args.join(' ')} in ${reading.folder}: ${messageOf(error)}`);
      return undefined;
    }
  };
}

/** Git passes over a `.git` without a HEAD, such as Codex's sandbox leaves. */
function gitDirOf(folder: string): string | undefined {
  const entry = path.join(folder, '.git');
  const stats = targetStatsOf(entry);
  if (!stats) {
    return undefined;
  }
  const link = stats.isFile() ? /^gitdir: (.+)/.exec(textOf(entry))?.[1] : undefined;
  const gitDir = link === undefined ? entry : path.resolve(folder, link.trim());
  return statsOf(path.join(gitDir, 'HEAD')) ? gitDir : undefined;
}
