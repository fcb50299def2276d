/** The word before the caret, when it asks for a list of suggestions. */
export interface Trigger {
  sign: '@' | '/';
  query: string;
  /** Where the sign is, and where the caret is. */
  start: number;
  end: number;
}

/** Pasted Markdown may well start with one, and its lines must not reach a shell. */
const MARKDOWN_IMAGE = /^!\[[^\]\n]*\][([]/;

/** The shell command that a draft stands for. A space before the `!` makes it a message. */
export function shellCommandIn(text: string): string | undefined {
  return text.startsWith('!') && !MARKDOWN_IMAGE.test(text) ? text.slice(1).trim() : undefined;
}

export function triggerAt(text: string, caret: number): Trigger | undefined {
  if (shellCommandIn(text) !== undefined) {
    return undefined;
  }
  const end = Math.min(caret, text.length);
  let start = end;
  while (start > 0 && !/\s/.test(text.charAt(start - 1))) {
    start--;
  }
  const word = text.slice(start, end);
  const query = word.slice(1);
  if (word.startsWith('@')) {
    return { sign: '@', query, start, end };
  }
  // Agents take a command only at the start of a message, and `/usr/bin` is none.
  if (word.startsWith('/') && start === 0 && !query.includes('/')) {
    return { sign: '/', query, start, end };
  }
  return undefined;
}
