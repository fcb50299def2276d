import { parse, type ParseEntry } from 'shell-quote';

/** The parser must have an escape character. Nobody types this one, which is for private use. */
const NO_ESCAPE = '\uE000';

const QUOTED_OR_ESCAPED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const QUOTED_ON_WINDOWS = /'[^']*'|"[^"]*"/g;

/**
 * Splits a line as a POSIX shell would, except that on Windows a backslash is part of a path.
 * No shell will read the words, so what only a shell could carry out is an error.
 */
export function wordsOf(line: string, platform: NodeJS.Platform = process.platform): string[] {
  const isWindows = platform === 'win32';
  // The parser would silently drop such a quote.
  const [quote] =
    /['"]/.exec(line.replace(isWindows ? QUOTED_ON_WINDOWS : QUOTED_OR_ESCAPED, '')) ?? [];
  if (quote) {
    throw new Error(`The launch options have a ${quote} that is never closed.`);
  }
  if (/\p{Cc}/u.test(line.replace(/\s/g, ''))) {
    throw new Error('The launch options have a control character.');
  }
  const variable = (name: string): string => (name === '' ? '$' : needsShell(`$${name}`));
  return parse(line, variable, { escape: isWindows ? NO_ESCAPE : '\\' }).map(wordOf);
}

function wordOf(entry: ParseEntry): string {
  if (typeof entry === 'string') {
    return entry;
  }
  if ('comment' in entry) {
    return needsShell('#');
  }
  return entry.op === 'glob' ? entry.pattern : needsShell(entry.op);
}

function needsShell(text: string): never {
  throw new Error(
    `No shell reads the launch options, so "${text}" cannot work. Put it in single quotes to pass it on as it is.`,
  );
}
