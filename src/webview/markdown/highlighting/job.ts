// What crosses between the page and the highlighter's worker.
import type { TokenRule } from '../../protocol/reading';

export type ThemeKind = 'light' | 'dark' | 'high-contrast' | 'high-contrast-light';

export interface Job {
  code: string;
  /** As it is written after a fence: a language's name, or a file's extension. */
  language: string;
  /** Without `rules`, a stock theme of that kind stands in. */
  theme: { name: string; kind: ThemeKind; rules?: TokenRule[] };
}

/** The texts of a job's tokens add up to its code. */
export interface Token {
  text: string;
  /** Absent for the colour of plain text. */
  color?: string;
}

export type Outcome = { tokens: Token[] } | { fault: string };
