import { realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../../common/attempt';
import { pathBelow } from '../../../policy/path-below';
import { quipuHome } from '../../home';
import type { CheckoutSite } from './contract';
import { Committed } from './git/committed';
import type { Repositories } from './git/repositories';
import type { Repository } from './git/repository';
import { IgnoreFiles, isIgnoredBy, type Layer } from './ignore-files';
import { BUILD_OUTPUT, isNeverTracked } from './names';

/** What decides on the entries of one folder. */
interface Scope {
  repository: Repository | undefined;
  layers: Layer[];
  /** The folder is ignored, and counts only for the files that git has in it. */
  isIgnored: boolean;
}

const NO_RULES: Scope = { repository: undefined, layers: [], isIgnored: false };

/** Which paths count. Each answer looks at the ignore files on the way, so none is ever stale. */
export class Tracking {
  readonly #ignoreFiles: IgnoreFiles;
  readonly #committed = new Committed();
  #ownFolders: string[] | undefined;

  constructor(
    private readonly site: Pick<CheckoutSite, 'folder' | 'scratch' | 'env'>,
    private readonly repositories: Repositories,
  ) {
    this.#ignoreFiles = new IgnoreFiles(site.env);
  }

  tracks(file: string): Promise<boolean> {
    return this.batch().tracksFile(file);
  }

  /** For many questions at one moment: it looks at each folder's rules only once. */
  batch(): Batch {
    const scopes = new Map<string, Promise<Scope | undefined>>();
    const scopeOf = (folder: string): Promise<Scope | undefined> => {
      const scope = scopes.get(folder) ?? find(folder);
      scopes.set(folder, scope);
      return scope;
    };
    const find = async (folder: string): Promise<Scope | undefined> => {
      if (path.relative(this.site.folder, folder) === '') {
        return this.#topScope(folder);
      }
      const outer = await scopeOf(path.dirname(folder));
      const scope = outer && (await this.#admit(outer, folder, true));
      return scope && this.#enter(scope, folder);
    };
    const isInside = (file: string): boolean => Boolean(pathBelow(this.site.folder, file));
    return {
      tracksFolder: async (folder) => isInside(folder) && (await scopeOf(folder)) !== undefined,
      tracksFile: async (file) => {
        const scope = isInside(file) ? await scopeOf(path.dirname(file)) : undefined;
        return scope !== undefined && (await this.#admit(scope, file, false)) !== undefined;
      },
    };
  }

  /** The rules of a repository around the workspace hold, unless they ignore all of it. */
  async #topScope(folder: string): Promise<Scope> {
    const isTop = (this.repositories.around(folder)?.top ?? folder) === folder;
    const outer = isTop ? NO_RULES : await this.#topScope(path.dirname(folder));
    return this.#enter(isIgnoredBy(outer.layers, folder, true) ? NO_RULES : outer, folder);
  }

  async #admit(scope: Scope, entry: string, isFolder: boolean): Promise<Scope | undefined> {
    const name = path.basename(entry);
    if (isNeverTracked(name) || this.#isOwn(entry)) {
      return undefined;
    }
    const { repository, layers } = scope;
    const isIgnored = scope.isIgnored || isIgnoredBy(layers, entry, isFolder);
    if (!isIgnored && !(isFolder && BUILD_OUTPUT.has(name))) {
      return scope;
    }
    const changedAt = Math.max(0, ...layers.map((layer) => layer.changedAt));
    const isCommitted = repository && (await this.#committed.has(repository, entry, changedAt));
    return isCommitted ? { ...scope, isIgnored } : undefined;
  }

  async #enter(outer: Scope, folder: string): Promise<Scope> {
    const repository = this.repositories.at(folder);
    // A repository does not inherit the rules of one around it.
    const scope = repository
      ? { repository, layers: await this.#ignoreFiles.ofRepository(repository), isIgnored: false }
      : outer;
    const own = await this.#ignoreFiles.ofFolder(folder, scope.repository);
    return { ...scope, layers: [...scope.layers, ...own] };
  }

  #isOwn(entry: string): boolean {
    this.#ownFolders ??= [this.site.scratch, quipuHome(this.site.env)].map(
      (folder) => attempt(() => realpathSync.native(folder)) ?? folder,
    );
    return this.#ownFolders.includes(entry);
  }
}

export interface Batch {
  tracksFile(file: string): Promise<boolean>;
  tracksFolder(folder: string): Promise<boolean>;
}
