import path from 'node:path';
import picomatch from 'picomatch';
import { QUIPU_HOME } from './defaults';
import type { Surroundings } from './surroundings';

export type PathMatcher = (file: string) => boolean;

type Places = Pick<Surroundings, 'folder' | 'home' | 'quipuHome' | 'realPath'>;

/** A folder, and a glob for what lies below it. An empty glob is the folder itself. */
interface Anchored {
  base: string;
  glob: string;
}

/**
 * As in `.gitignore`, a pattern without a slash matches at any depth, and one that names a folder
 * covers all that is in it. Where a pattern has two readings, one that `restricts` takes both.
 */
export function pathMatcher(pattern: string, restricts: boolean, places: Places): PathMatcher {
  const slashed = path.sep === '\\' || restricts ? pattern.replaceAll('\\', '/') : pattern;
  const matchers = readingsOf(slashed.replace(/(.)\/+$/, '$1'), restricts, places).flatMap(
    ({ base, glob }) => [
      anchoredMatcher(splitFixedPart(base, glob), restricts, places),
      // Brackets and parentheses are common in file names, as in `app/(shop)/[id]`.
      anchoredMatcher({ base: path.join(base, glob), glob: '' }, restricts, places),
    ],
  );
  return (file) => matchers.some((matches) => matches(file));
}

/** The way from `folder` down to `file` with forward slashes, or undefined if it is not inside. */
export function pathBelow(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  const steps = relative.split(path.sep);
  return steps[0] === '..' || path.isAbsolute(relative) ? undefined : steps.join('/');
}

function readingsOf(pattern: string, restricts: boolean, places: Places): Anchored[] {
  const { folder, home, quipuHome } = places;
  const [first, ...others] = pattern.split('/');
  const named = new Map([
    ['~', home],
    ['$HOME', home],
    [QUIPU_HOME, quipuHome],
  ]).get(first ?? '');
  if (named !== undefined) {
    return [{ base: named, glob: others.join('/') }];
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

function splitFixedPart(base: string, glob: string): Anchored {
  const steps = glob.split('/');
  const firstWild = steps.findIndex((step) => picomatch.scan(step).isGlob);
  const fixed = firstWild === -1 ? steps.length : firstWild;
  return { base: path.join(base, ...steps.slice(0, fixed)), glob: steps.slice(fixed).join('/') };
}

function anchoredMatcher(
  { base, glob }: Anchored,
  restricts: boolean,
  { folder, realPath }: Places,
): PathMatcher {
  // Many file systems ignore case, and denying `.ENV` on the others does no harm.
  const fold = (text: string): string => (restricts ? text.toLowerCase() : text);
  const matchesGlob =
    glob === '' ? () => true : picomatch([glob, `${glob}/**`], { dot: true, nocase: restricts });
  const reachesAnywhere = restricts && glob.startsWith('**/') && pathBelow(base, folder) === '';
  const bases = restricts ? [base, realPath(base)] : [allowedBase(base, folder, realPath)];

  const within = (each: string, file: string): string | undefined =>
    pathBelow(fold(each), fold(file));
  return (file) => {
    const ways = bases.map((each) => within(each, file)).filter((way) => way !== undefined);
    if (ways.length === 0 && reachesAnywhere) {
      return matchesGlob(within(path.parse(file).root, file) ?? '');
    }
    return ways.some((way) => matchesGlob(way));
  };
}

/** A link inside the folder, which a repository or an agent can make, must not widen an allow. */
function allowedBase(base: string, folder: string, realPath: Places['realPath']): string {
  const inside = pathBelow(folder, base);
  return inside === undefined ? realPath(base) : path.join(realPath(folder), inside);
}
