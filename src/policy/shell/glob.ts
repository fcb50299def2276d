import picomatch from 'picomatch';
import { MOST_STARS_IN_NAME, refuseIntricate } from '../intricacy';
import { withPlainSigns } from '../plain-signs';
import type { Surroundings } from '../surroundings';
import { locate } from './command';
import { unescape } from './grammar/step';
import type { Scope } from './scope';

/** A word that gives more than this many counts as unknown. */
export const MOST_WORDS = 5000;
const MOST_LENGTH = 1000;

/** Empty if `pattern` is no glob or matches nothing, and undefined if that cannot be told. */
export async function glob(
  pattern: string,
  { cwd }: Scope,
  surroundings: Surroundings,
): Promise<string[] | undefined> {
  if (!isGlob(pattern)) {
    return [];
  }
  const steps = pattern.split('/');
  const isTooHard =
    pattern.length > MOST_LENGTH ||
    steps.some((step) => step.split('*').length > MOST_STARS_IN_NAME + 1);
  if (isTooHard || (cwd === undefined && !pattern.startsWith('/'))) {
    return undefined;
  }
  const place = (way: string): string => locate(cwd ?? '', way);
  let ways = [''];
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const next: string[] = [];
    for (const way of ways) {
      const names = await namesFor(step, place(way), isLast, surroundings);
      const found = names.map((name) => (isLast ? way + name : `${way}${name}/`));
      if (next.length + found.length + ways.length > MOST_WORDS) {
        return undefined;
      }
      // Zsh's `**/` goes to any depth, which includes the one level that bash takes.
      const isDeep = step === '**' && !isLast;
      next.push(...(isDeep ? [way] : found));
      ways.push(...(isDeep ? found : []));
    }
    ways = next;
  }
  return ways.filter((way) => surroundings.typeOf(place(way)) !== undefined).sort();
}

async function namesFor(
  step: string,
  folder: string,
  isLast: boolean,
  { list }: Surroundings,
): Promise<string[]> {
  if (!isGlob(step)) {
    return [unescape(step)];
  }
  const entries = (await list(folder)).filter(({ type }) => isLast || type !== 'file');
  // Before version 5.2, bash lets `.*` match `..`.
  const names = [...entries.map(({ name }) => name), ...(isLast ? [] : ['..'])];
  const matches = nameMatcher(step);
  return names.filter((name) => (step.startsWith('.') || !name.startsWith('.')) && matches(name));
}

/** Matches one name as `fnmatch` does, with `*`, `?` and `[…]` alone. */
export function nameMatcher(pattern: string, ignoresCase = false): (name: string) => boolean {
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, posix: true };
  // The letter in front keeps picomatch from treating `.` and `..` apart.
  const plain = `x${withPlainSigns(pattern, '{}')}`;
  refuseIntricate(plain);
  const matches = picomatch(plain, { ...options, nocase: ignoresCase, fastpaths: false });
  return (name) => matches(`x${name}`);
}

function isGlob(pattern: string): boolean {
  return /[*?]|^[^[]*\[.+\]/s.test(pattern.replace(/\\./gs, '_'));
}
