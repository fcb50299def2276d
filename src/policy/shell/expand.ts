import path from 'node:path';
import { topOfRepository } from '../search/repository';
import type { Surroundings } from '../surroundings';
import type { Word } from './command';
import { glob, MOST_WORDS } from './glob';
import { escape, unescape, type Piece, type RawWord } from './grammar/step';
import type { Scope } from './scope';

/** What `<(…)` becomes. Its commands are judged on their own. */
export const PIPE = '/dev/fd/63';

const MOST_LENGTH_WITH_BRACES = 1000;
const HARMLESS_VARIABLES = new Set(['PATH', 'USER', 'SHELL', 'LANG', 'TERM', 'OSTYPE', 'TMPDIR']);

/** The innermost braces that hold a list or a range, with what is in front of them. */
const BRACES = /^((?:\\.|[^\\])*?)\{((?:\\.|[^\\{},])*,(?:\\.|[^\\{}])*|\d+\.\.\d+|\w\.\.\w)\}/s;

type Expanded = Omit<Word, 'text'> & { pattern: string };

/** The words that a shell would make of `raw`, with globs held against the disk. */
export async function expand(
  raw: RawWord,
  scope: Scope,
  surroundings: Surroundings,
): Promise<Word[]> {
  const { pattern, ...traits } = substitute(raw, scope, surroundings);
  const choices = traits.isUnknown ? undefined : expandBraces(pattern);
  if (!choices) {
    return [
      { ...traits, text: unescape(expandTilde(pattern, scope, surroundings)), isUnknown: true },
    ];
  }
  const words: Word[] = [];
  // An empty choice, as in `{,a}`, gives no word.
  for (const choice of choices.filter((each) => each !== '' || choices.length === 1)) {
    const whole = expandTilde(choice, scope, surroundings);
    const matches = whole.startsWith('~') ? undefined : await glob(whole, scope, surroundings);
    const allOf = /(^|\/)\*+\/?$/.test(whole) ? unescape(path.posix.dirname(whole)) : undefined;
    const texts = matches?.length ? matches : [unescape(whole)];
    words.push(...texts.map((text) => ({ ...traits, text, allOf, isUnknown: !matches })));
  }
  return words;
}

/** For an assignment or a here-document, where neither braces nor globs count. */
export function expandText(raw: RawWord, scope: Scope, surroundings: Surroundings): Word {
  const { pattern, ...traits } = substitute(raw, scope, surroundings);
  return { ...traits, text: unescape(expandTilde(pattern, scope, surroundings)) };
}

function substitute({ pieces }: RawWord, scope: Scope, surroundings: Surroundings): Expanded {
  const parts = pieces.map((piece) => substitutePiece(piece, scope, surroundings));
  return {
    pattern: parts.map(({ pattern }) => pattern).join(''),
    isUnknown: parts.some(({ isUnknown }) => isUnknown),
    isComputed: parts.some(({ isComputed }) => isComputed),
    isFromEnvironment: parts.some(({ isFromEnvironment }) => isFromEnvironment),
  };
}

function substitutePiece(piece: Piece, scope: Scope, surroundings: Surroundings): Expanded {
  if (piece.kind === 'text' || piece.kind === 'pipe') {
    return { pattern: piece.kind === 'text' ? piece.pattern : PIPE };
  }
  const isVariable = piece.kind === 'variable';
  const name = (isVariable ? piece.name : /^(\$\(pwd\)|`pwd`)$/.test(piece.source) && 'PWD') || '';
  const given = new Map([
    ['HOME', surroundings.home],
    ['PWD', scope.cwd],
  ]);
  const own = isVariable ? scope.variables.get(name) : outputOf(piece.source, scope, surroundings);
  const value = own ?? given.get(name);
  return {
    pattern: escape(value ?? piece.source),
    // Outside quotes the shell would split such a value, match it against the disk, or drop it.
    isUnknown: value === undefined || (!piece.isQuoted && /[\s*?[]|^$/.test(value)),
    isComputed: !given.has(name),
    isFromEnvironment: isVariable && value === undefined && !HARMLESS_VARIABLES.has(name),
  };
}

/** What a substitution prints, for the one that agents find the top of a repository with. */
function outputOf(source: string, { cwd }: Scope, surroundings: Surroundings): string | undefined {
  if (cwd === undefined || !/^(\$\(|`)git rev-parse --show-toplevel[)`]$/.test(source)) {
    return undefined;
  }
  const folder = surroundings.realPath(cwd);
  // Inside `.git` it fails, and prints nothing.
  return folder.split(path.sep).includes('.git')
    ? undefined
    : topOfRepository(folder, surroundings);
}

function expandBraces(pattern: string): string[] | undefined {
  if (!withoutQuoted(pattern).includes('{')) {
    return [pattern];
  }
  if (pattern.length > MOST_LENGTH_WITH_BRACES) {
    return undefined;
  }
  const done = new Set<string>();
  const pending = [pattern];
  for (const each of pending) {
    const [whole, before = '', inside = ''] = BRACES.exec(each) ?? [];
    if (whole === undefined) {
      done.add(each);
      continue;
    }
    pending.push(...choicesIn(inside).map((choice) => before + choice + each.slice(whole.length)));
    if (pending.length > MOST_WORDS) {
      return undefined;
    }
  }
  // What is left of a list or a range here is of a form that was not expanded.
  const isLeft = (each: string): boolean => /^[^{]*\{.*(,|\.\.)[^}]*\}/s.test(withoutQuoted(each));
  return [...done].some(isLeft) ? undefined : [...done];
}

function choicesIn(inside: string): string[] {
  const [, from, to] = /^(\w+)\.\.(\w+)$/.exec(inside) ?? [];
  if (from === undefined || to === undefined) {
    return [...`${inside},`.matchAll(/((?:\\.|[^\\,])*),/gs)].map(([, choice = '']) => choice);
  }
  const isNumeric = /^\d+$/.test(from + to);
  const ends = [from, to].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const first = Math.min(...ends);
  const length = Math.min(Math.max(...ends) - first, MOST_WORDS) + 1;
  const width = /^0\d/.test(from) ? from.length : 0;
  return Array.from({ length }, (_, index) =>
    isNumeric
      ? String(first + index).padStart(width, '0')
      : escape(String.fromCharCode(first + index)),
  );
}

/** Another user's `~name` stays as it is. */
function expandTilde(pattern: string, { variables }: Scope, { home }: Surroundings): string {
  return pattern.replace(/^(\w+=)?~([\w.-]*)(?=\/|$)/, (whole, assigned?: string, user?: string) =>
    !user || user === path.basename(home)
      ? (assigned ?? '') + escape(variables.get('HOME') ?? home)
      : whole,
  );
}

function withoutQuoted(pattern: string): string {
  return pattern.replace(/\\./gs, '_');
}
