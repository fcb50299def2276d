import type { Surroundings } from '../../surroundings';
import type { Word } from '../command';
import { isHarmless } from '../environment';
import { matchesStars, readPattern, STAR, type CommandPattern } from '../pattern';
import { bareName, identityOf } from './program-name';
import { differInSubcommand } from './subcommand';

/** A command as rules see it. */
export interface Invocation {
  assignments: Word[];
  /** See `identityOf`. Empty for assignments alone. */
  identity: string;
  /** See `namesOf`. */
  names: string[];
  args: Word[];
}

/** From a private-use block, so that no rule spells them. */
const BETWEEN_WORDS = '\ue000';
const NOT_KNOWN = '\ue001';

/** Other spellings of the flags that people most often deny. */
const SYNONYMS: Record<string, Record<string, string> | undefined> = {
  rm: { '-R': '-r', '--recursive': '-r', '--force': '-f' },
  git: { '-f': '--force' },
  chmod: { '--recursive': '-R' },
  chown: { '--recursive': '-R' },
};

/** For an allow: the same words in the same order. Only a star covers what is not known. */
export function matchesStrictly(pattern: string, given: Invocation, where: Surroundings): boolean {
  const risky = given.assignments.filter((word) => !isHarmless(word)).map(spelling);
  const words = [given.identity, ...given.args.map(spelling)];
  const climbs = words.some((word) => word.split('/').includes('..'));

  return readPattern(pattern).some((reading) => {
    const wanted = resolved(reading, where);
    const [program = ''] = wanted;
    const assigned = reading.assignments.filter((text) => !isHarmless({ text }));
    const fitsProgram = program === STAR || program.includes('/') === given.identity.includes('/');
    const fitsAssignments =
      assigned.length === risky.length &&
      assigned.every((each, index) => matchesStars(each, risky[index] ?? ''));
    // `build/*` is not meant to cover `build/../src`.
    const escapes = climbs && wanted.some((word) => word.includes(`/${STAR}`));
    return (
      pattern === '*' || (fitsProgram && fitsAssignments && !escapes && fitsWords(wanted, words))
    );
  });
}

/** For a deny or an ask: the pattern's flags in any order, and its other words in theirs. */
export function matchesGenerously(
  pattern: string,
  given: Invocation,
  where: Surroundings,
): boolean {
  const texts = given.args.map(({ text }) => text);
  return readPattern(pattern).some((reading) => {
    const [program, ...args] = resolved(reading, where);
    const wholeLine = [reading.words.join(' '), [given.names[0], ...texts].join(' ')] as const;
    return (
      reading.assignments.every((each) =>
        [...given.assignments, ...given.args].some(({ text }) => matchesStars(each, text)),
      ) &&
      (reading.words.length === 0 ||
        matchesStars(...wholeLine) ||
        (namesCommand(program ?? '', args, given) && holdsArguments(args, texts, given.names)))
    );
  });
}

/** Whether the words that are not known yet could make `matchesGenerously` true. */
export function mightMatch(pattern: string, given: Invocation, where: Surroundings): boolean {
  const subcommand = given.args.find(({ text }) => !isFlag(text));
  return (
    given.args.some(({ isUnknown }) => isUnknown) &&
    readPattern(pattern).some((reading) => {
      const [program = '', ...args] = resolved(reading, where);
      const wanted = args.find((word) => !isFlag(word));
      const fitsSubcommand =
        wanted === undefined ||
        subcommand?.isUnknown === true ||
        given.args.some(({ text }) => matchesStars(wanted, text));
      return !program.startsWith(STAR) && namesCommand(program, args, given) && fitsSubcommand;
    })
  );
}

function resolved({ words }: CommandPattern, where: Surroundings): string[] {
  const [program = '', ...args] = words.map((word) =>
    word.replace(/^(~|\$HOME)(?=\/|$)/, () => where.home),
  );
  const identity = program.startsWith(STAR) ? program : identityOf(program, where.folder, where);
  return [identity ?? program, ...args];
}

function spelling({ text, isUnknown }: Word): string {
  // Only an assignment's name is sure, since the rest of a word may turn into several.
  return isUnknown ? (/^\w+=/.exec(text)?.[0] ?? '') + NOT_KNOWN : text;
}

function fitsWords(wanted: string[], words: string[]): boolean {
  const fits = (some: string[], others: string[]): boolean =>
    matchesStars(some.join(BETWEEN_WORDS), others.join(BETWEEN_WORDS));
  // With a star the order must hold, as a flag could otherwise become the value of another.
  if (!wanted.some((word) => word.includes(STAR))) {
    return fits(withSortedFlags(wanted), withSortedFlags(words));
  }
  return fits(wanted, words) || (wanted.at(-1) === STAR && fits(wanted.slice(0, -1), words));
}

/** Sorts each run of flags, so that no flag moves past another kind of word. */
function withSortedFlags(words: string[]): string[] {
  const runs: string[][] = [[]];
  for (const word of words) {
    if (isFlag(word)) {
      runs.at(-1)?.push(...(/^-[a-z]{2,4}$/i.test(word) ? lettersOf(word) : [word]));
    } else {
      runs.push([word], []);
    }
  }
  return runs.flatMap((run) => run.sort());
}

function namesCommand(program: string, args: string[], given: Invocation): boolean {
  return (
    namesProgram(program, given) && !differInSubcommand(given.names[0] ?? '', args, given.args)
  );
}

function namesProgram(program: string, { identity, names }: Invocation): boolean {
  // The last step of `./scripts/*` alone would match every program.
  return program.includes('/') && program.includes(STAR)
    ? matchesStars(program, identity)
    : names.some((name) => matchesStars(bareName(program), name));
}

function holdsArguments(wanted: string[], given: string[], [name = '']: string[]): boolean {
  const canonical = (flag: string): string => SYNONYMS[name]?.[flag] ?? flag;
  const split = given.flatMap((word) => (/^--[^=]+=/.test(word) ? word.split(/=(.*)/s, 2) : word));
  const flags = [...given, ...split].filter(isFlag).flatMap((flag) => [flag, ...lettersOf(flag)]);
  const spellings = [...flags, ...flags.map(canonical)];
  const has = (flag: string): boolean =>
    spellings.some((each) => matchesStars(flag, each) || canonical(unstarred(flag)) === each);
  const hasFlag = (flag: string): boolean =>
    has(flag) || (/^-[a-z]+$/i.test(unstarred(flag)) && lettersOf(flag).every(has));

  const operands = split.filter((word) => !isFlag(word) && word !== '--').map(tidy);
  const wantedOperands = wanted.filter((word) => !isFlag(word) && word !== STAR && word !== '--');
  let next = 0;
  const hasOperand = (word: string): boolean => {
    next = 1 + operands.findIndex((each, at) => at >= next && matchesStars(tidy(word), each));
    return next > 0;
  };
  return wanted.filter(isFlag).every(hasFlag) && wantedOperands.every(hasOperand);
}

function isFlag(word: string): boolean {
  return word.startsWith('-') && word !== '-' && word !== '--';
}

/** `-rf` as `-r` and `-f`. Nothing for a long flag. */
function lettersOf(flag: string): string[] {
  return Array.from(/^-([a-z\d]*)/i.exec(flag)?.[1] ?? '', (letter) => `-${letter}`);
}

function unstarred(word: string): string {
  return word.replaceAll(STAR, '');
}

function tidy(operand: string): string {
  return operand.replace(/^\.\/(?=.)|(?<=.)\/$/g, '');
}
