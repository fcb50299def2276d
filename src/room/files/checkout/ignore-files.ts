import os from 'node:os';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { homeOf } from '../../../agents/locate/search-path';
import { verdictOfLayers, type IgnoreLayer } from '../../../policy/ignore-layers';
import { stampOf, targetStatsOf, textOf } from './disk';
import type { Repository } from './git/repository';

/** A file's times come from a coarser clock than ours, and some disks round them to this. */
const FILE_TIME_LAG_MS = 2000;

export interface Layer extends IgnoreLayer {
  /** The latest time at which they may have changed. */
  changedAt: number;
}

/** Reads ignore files, and again whenever they have changed. */
export class IgnoreFiles {
  readonly #parsed = new Map<string, { stamp: string; rules: Ignore; changedAt: number }>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** The `.gitignore` of one folder. */
  async ofFolder(folder: string, repository: Repository | undefined): Promise<Layer[]> {
    return this.#read(path.join(folder, '.gitignore'), folder, repository);
  }

  /** The user's own list, and the repository's `info/exclude`. */
  async ofRepository(repository: Repository): Promise<Layer[]> {
    const { top, commonDir } = repository;
    const home = homeOf(this.env) ?? os.homedir();
    const usual = path.join(this.env.XDG_CONFIG_HOME || path.join(home, '.config'), 'git/ignore');
    const { excludesFile = usual } = await repository.settings();
    const own = excludesFile.startsWith('~/')
      ? path.join(home, excludesFile.slice(2))
      : path.resolve(top, excludesFile);
    return [
      ...(await this.#read(own, top, repository)),
      ...(await this.#read(path.join(commonDir, 'info/exclude'), top, repository)),
    ];
  }

  async #read(file: string, folder: string, repository: Repository | undefined): Promise<Layer[]> {
    const stats = targetStatsOf(file);
    if (!stats) {
      return [];
    }
    const stamp = stampOf(stats);
    let parsed = this.#parsed.get(file);
    if (parsed?.stamp !== stamp) {
      const ignorecase = (await repository?.settings())?.ignoresCase ?? false;
      const rules = ignore({ ignorecase, allowRelativePaths: true }).add(textOf(file));
      parsed = { stamp, rules, changedAt: Math.min(stats.ctimeMs + FILE_TIME_LAG_MS, Date.now()) };
      this.#parsed.set(file, parsed);
    }
    return [{ folder, rules: parsed.rules, changedAt: parsed.changedAt }];
  }
}

/** For an entry of a folder that is not ignored itself. */
export function isIgnoredBy(layers: Layer[], file: string, isFolder: boolean): boolean {
  return verdictOfLayers(layers, file, isFolder) === 'skip';
}
