import path from 'node:path';
import picomatch from 'picomatch';
import { FOLDER_VARIABLES, QUIPU_HOME } from './defaults';
import { pathBelow } from './path-below';
import type { Surroundings } from './surroundings';

/** Takes a normalized path. For a pattern that restricts, it must have been through `foldName`. */
export type PathMatcher = (file: string) => boolean;

type Places = Pick<Surroundings, 'folder' | 'home' | 'quipuHome' | 'environments' | 'realPath'>;

/** A folder, and a glob for what lies below it. An empty glob is the folder itself. */
interface Anchored {
  base: string;
  glob: string;
}

const MOST_COMPILED = 2000;
const compiled = new Map<string, PathMatcher>();

/**
 * As in `.gitignore`, a pattern without a slash matches at any depth, and one that names a folder
 * covers all that is in it. Where a pattern has two readings, one that `restricts` takes both.
 */
export function pathMatcher(pattern: string, restricts: boolean, places: Places): PathMatcher {
  const matchers = spellingsOf(restricts ? pattern.normalize() : pattern, restricts)
    .flatMap((each) => readingsOf(each.replace(/(.)\/+$/, '$1'), restricts, places))
    .flatMap(({ base, glob }) => [splitFixedPart(base, glob, isWild), ...literally(base, glob)])
    .map((anchored) => anchoredMatcher(anchored, restricts, places));
  return (file) => matchers.some((matches) => matches(file));
}

/** Many file systems ignore case and Unicode form, and denying `.ENV` on the others does no harm. */
export function foldName(file: string): string {
  return file.normalize().toLowerCase();
}

/** A backslash separates names on Windows, and escapes a sign elsewhere, as in `\[id\]*`. */
function spellingsOf(pattern: string, restricts: boolean): string[] {
  const slashed = pattern.replaceAll('\\', '/');
  if (path.sep === '\\') {
    return [slashed];
  }
  return restricts ? [...new Set([slashed, pattern])] : [pattern];
}

function readingsOf(pattern: string, restricts: boolean, places: Places): Anchored[] {
  const { folder } = places;
  const [first = '', ...others] = pattern.split('/');
  const named = foldersCalled(first, places);
  if (named) {
    return named.map((base) => ({ base, glob: others.join('/') }));
  }
  if (path.isAbsolute(pattern)) {
    const single = pattern.replace(/^\/+/, '/');
    const { root } = path.parse(single);
    const glob = single.slice(root.length);
    // In Claude Code's rules, one leading slash stands for the project and two for the root.
    const inProject = restricts && /^\/[^/]/.test(pattern) ? [{ base: folder, glob }] : [];
    return [{ base: path.resolve(folder, root), glob }, ...inProject];
  }
  const isName = others.length === 0 && first !== '.' && first !== '..';
  const glob = isName ? `**/${pattern}` : pattern;
  return [{ base: folder, glob }];
}

/** Undefined for an ordinary name, and empty for a variable that is not set. */
function foldersCalled(name: string, places: Places): string[] | undefined {
  const { folder, home, quipuHome, environments } = places;
  if (name === '~' || name === '$HOME') {
    return [home];
  }
  if (FOLDER_VARIABLES.includes(name)) {
    const values = environments.flatMap((variables) => variables[name.slice(1)] || []);
    return values.map((value) => path.resolve(folder, value));
  }
  return name === QUIPU_HOME ? [quipuHome] : undefined;
}

/** Brackets and parentheses are common in file names, as in `app/(shop)/[id]/**`. */
function literally(base: string, glob: string): Anchored[] {
  return /[[(]/.test(glob) ? [splitFixedPart(base, glob, (step) => /[*?{]/.test(step))] : [];
}

function isWild(step: string): boolean {
  return picomatch.scan(step).isGlob;
}

function splitFixedPart(base: string, glob: string, isPattern: typeof isWild): Anchored {
  const steps = glob.split('/');
  const firstWild = steps.findIndex(isPattern);
  const fixed = firstWild === -1 ? steps.length : firstWild;
  return { base: path.join(base, ...steps.slice(0, fixed)), glob: steps.slice(fixed).join('/') };
}

function anchoredMatcher(
  { base, glob }: Anchored,
  restricts: boolean,
  { folder, realPath }: Places,
): PathMatcher {
  const matchesGlob = glob === '' ? () => true : compile(glob, restricts);
  const reachesAnywhere = restricts && glob.startsWith('**/') && pathBelow(base, folder) === '';
  const bases = restricts
    ? [...new Set([path.resolve(base), realPath(base)].map(foldName))]
    : [path.resolve(allowedBase(base, folder, realPath))];

  return (file) => {
    let isBelow = false;
    for (const each of bases) {
      const way = wayDown(each, file);
      if (way !== undefined && matchesGlob(way)) {
        return true;
      }
      isBelow ||= way !== undefined;
    }
    return !isBelow && reachesAnywhere && matchesGlob(wayDown(path.parse(file).root, file) ?? '');
  };
}

/** Every call meets the same few dozen patterns, and compiling them is most of the cost. */
function compile(glob: string, nocase: boolean): PathMatcher {
  const key = `${String(nocase)} ${glob}`;
  const matcher = compiled.get(key) ?? picomatch([glob, `${glob}/**`], { dot: true, nocase });
  if (compiled.size >= MOST_COMPILED) {
    compiled.clear();
  }
  compiled.set(key, matcher);
  return matcher;
}

/** `pathBelow` for normalized paths. A search asks this of every file, for every rule. */
function wayDown(folder: string, file: string): string | undefined {
  if (path.sep !== '/') {
    return pathBelow(folder, file);
  }
  const end = folder.endsWith('/') ? folder.length - 1 : folder.length;
  const isInside = file.startsWith(folder) && (file.length === end || file[end] === '/');
  return isInside ? file.slice(end + 1) : undefined;
}

/** A link inside the folder, which a repository or an agent can make, must not widen an allow. */
function allowedBase(base: string, folder: string, realPath: Places['realPath']): string {
  const inside = pathBelow(folder, base);
  return inside === undefined ? realPath(base) : path.join(realPath(folder), inside);
}
