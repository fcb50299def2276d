import { ASSIGNMENT } from './command';

/** Stands for an unquoted `*` in the words of a pattern. No argument can hold it. */
export const STAR = '\0';

const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

export interface CommandPattern {
  assignments: string[];
  /** The program and its arguments. */
  words: string[];
}

/** Why the pattern of a `Bash(…)` rule cannot be used, if it cannot. */
export function faultInCommandPattern(pattern: string): string | undefined {
  const unquoted = pattern.replace(QUOTED, '_');
  if (/['"\\]/.test(unquoted)) {
    return 'a quote in its pattern is not closed';
  }
  if (/[;&|<>()`\n]/.test(unquoted)) {
    return 'a pattern matches one command, so it cannot hold an unquoted ; & | < > ( ) or `';
  }
  return pattern === ':*' ? 'its pattern names no program' : undefined;
}

/** The ways to read a pattern. Claude Code's `test:*` is both `test *` and what it looks like. */
export function readPattern(pattern: string): CommandPattern[] {
  const readings = pattern.endsWith(':*') ? [`${pattern.slice(0, -2)} *`, pattern] : [pattern];
  return readings.map((reading) => {
    const words = (reading.match(WORD) ?? []).map(unquote);
    const program = words.findIndex((word) => !ASSIGNMENT.test(word));
    const count = program === -1 ? words.length : program;
    return { assignments: words.slice(0, count), words: words.slice(count) };
  });
}

/** Without a regular expression, which a pattern with many stars would keep busy. */
export function matchesStars(pattern: string, text: string): boolean {
  const [first = '', ...others] = pattern.split(STAR);
  const last = others.pop();
  if (last === undefined || !text.startsWith(first)) {
    return pattern === text;
  }
  let at = first.length;
  for (const piece of others) {
    const found = text.indexOf(piece, at);
    if (found === -1) {
      return false;
    }
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

function unquote(word: string): string {
  return word.replace(
    new RegExp(`${QUOTED.source}|\\*`, 'gs'),
    (_, escaped?: string, single?: string, double?: string) =>
      escaped ?? single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? STAR,
  );
}
