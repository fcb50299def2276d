import path from 'node:path';

/** One argument, as the program would get it. */
export interface Word {
  /** What is not known stays as it was written: `$DIR/.env`. */
  text: string;
  /** It is only known when the line runs, and may then be any number of words. */
  isUnknown?: boolean;
  /** Some of it is the value of a variable, other than `$HOME` and `$PWD`, or a command's output. */
  isComputed?: boolean;
  /** Some of it is a variable that the line did not set, which may hold a secret. */
  isFromEnvironment?: boolean;
  /** The folder of which a final `*` took all, as it was written. */
  allOf?: string;
}

export interface Command {
  /** `NAME=value`, each. */
  assignments: Word[];
  /** The program and its arguments. */
  words: Word[];
  /** A here-document, or an unknown word for a pipe. */
  input?: Word;
}

export const UNKNOWN: Word = { text: '…', isUnknown: true };

export const ASSIGNMENT = /^[a-z_]\w*\+?=/i;

/** Not `path.resolve`, which would take out a `..` before the link in front of it is followed. */
export function locate(folder: string, name: string): string {
  // Git Bash writes `C:\Users` as `/c/Users`.
  const native = path.sep === '\\' ? name.replace(/^\/([a-z])(\/|$)/i, '$1:/') : name;
  return path.isAbsolute(native) ? native : `${folder}${path.sep}${native}`;
}

/** As it could be typed. */
export function spell(words: Word[]): string {
  return words.map(({ text, isUnknown }) => (isUnknown ? text : quote(text))).join(' ');
}

export function quote(text: string): string {
  return /^[\p{L}\d_@%+=:,./^-][\p{L}\d_@%+=:,./^~-]*$/u.test(text)
    ? text
    : `'${text.replaceAll("'", "'\\''")}'`;
}
