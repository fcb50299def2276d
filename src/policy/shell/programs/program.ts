import type { Word } from '../command';
import type { Operands } from '../operands';

export interface Context {
  operands: Operands;
  /** A here-document, or an unknown word for a pipe. */
  input: Word | undefined;
  /** Judges a command that the program would run. */
  run: (words: Word[], cwd: string | undefined) => Promise<unknown>;
}

/** Tells `operands` what a program does with each file, and answers whether it only reads. */
export type Program = (args: Word[], context: Context) => boolean | Promise<boolean>;

export const HERE: Word = { text: '.' };

export function orHere(words: Word[]): Word[] {
  return words.length > 0 ? words : [HERE];
}
