import path from 'node:path';
import { REMOVE_TREE } from './defaults';
import type { Finding } from './finding';
import { excessOfGlob } from './intricacy';
import { pathBelow } from './path-below';
import { foldName, pathMatcher, type PathMatcher } from './path-pattern';
import type { Policy } from './policy';
import { judge, restriction, type Question } from './rulebook';
import type { Surroundings } from './surroundings';

export type FileTool = 'Read' | 'Edit';

/**
 * Judges files as they are at one moment. A path must be absolute, and may still hold `..` and links.
 * A deny or ask rule counts if it matches the name as given or the real file, an allow only the latter.
 */
export class Files {
  readonly #allowing = new Map<string, PathMatcher>();
  readonly #restricting = new Map<string, PathMatcher>();
  readonly #realPaths = new Map<string, string>();
  readonly #realFolder: string;

  constructor(
    readonly policy: Policy,
    readonly surroundings: Surroundings,
  ) {
    this.#realFolder = surroundings.realPath(surroundings.folder);
  }

  /** The full verdict, the preset's included. */
  judge(tool: FileTool, file: string): Finding {
    const real = this.#realPath(file);
    const isInside = pathBelow(this.#realFolder, real) !== undefined;
    const inside = tool === 'Read' ? 'readInside' : 'editInside';
    const outside = tool === 'Read' ? 'readOutside' : 'other';
    const finding = judge(
      this.policy,
      this.#question(tool, file, real),
      isInside ? inside : outside,
    );
    if (tool === 'Edit' || finding.verdict === 'deny') {
      return finding;
    }
    return this.policy.isConfined && !isInside
      ? { verdict: 'ask', subject: finding.subject, rule: 'a read outside the folder' }
      : { ...finding, isRead: true };
  }

  /** Only the deny and ask rules, for a file whose use something else allows. */
  restriction(tool: FileTool, file: string, real = this.#realPath(file)): Finding | undefined {
    return restriction(this.policy, this.#question(tool, file, real));
  }

  /** Whether removing `file` with all that is in it takes one of the protected folders along. */
  removal(file: string): Finding | undefined {
    const { realPath, folder, home } = this.surroundings;
    const real = foldName(realPath(file));
    return restriction(this.policy, {
      tool: REMOVE_TREE,
      subject: `${REMOVE_TREE}(${this.show(realPath(file))})`,
      matches: (pattern) => {
        const guarded = pattern === '~' ? home : path.resolve(folder, pattern);
        return pathBelow(real, foldName(realPath(guarded))) !== undefined;
      },
    });
  }

  /** As short as it can be said: from the folder, from `~`, or from the root. */
  show(file: string): string {
    const { folder, home } = this.surroundings;
    const inFolder = pathBelow(this.#realFolder, file) ?? pathBelow(folder, file);
    if (inFolder !== undefined) {
      return inFolder || '.';
    }
    const inHome = pathBelow(home, file);
    return inHome === undefined ? file.split(path.sep).join('/') : path.posix.join('~', inHome);
  }

  #realPath(file: string): string {
    const real = this.#realPaths.get(file) ?? this.surroundings.realPath(file);
    this.#realPaths.set(file, real);
    return real;
  }

  #question(tool: FileTool, file: string, real: string): Question {
    const names = [...new Set([real, path.resolve(file)])].map(foldName);
    const shown = this.show(real);
    // Without a slash the proposal would match that name at any depth, and a star other files.
    const exact = /^(\.$|~|\/|\w:)/.test(shown) ? shown : `./${shown}`;
    return {
      tool,
      subject: `${tool}(${shown})`,
      proposal: canBePattern(exact) ? `${tool}(${exact})` : undefined,
      matches: (pattern, verdict) =>
        verdict === 'allow'
          ? this.#matcher(pattern, false)(real)
          : names.some(this.#matcher(pattern, true)),
    };
  }

  #matcher(pattern: string, restricts: boolean): PathMatcher {
    const matchers = restricts ? this.#restricting : this.#allowing;
    const matcher = matchers.get(pattern) ?? pathMatcher(pattern, restricts, this.surroundings);
    matchers.set(pattern, matcher);
    return matcher;
  }
}

/** A search asks this of every file, and only one with a plus can be past the limits on a pattern. */
function canBePattern(file: string): boolean {
  return !/[*?{}|]/.test(file) && !(file.includes('+') && excessOfGlob(file));
}
