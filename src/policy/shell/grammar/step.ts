/** What a line does, with all of the grammar that does not matter to a verdict taken out. */
export type Step =
  | SimpleCommand
  | { kind: 'sequence'; steps: Step[] }
  | { kind: '&&' | '||'; left: Step; right: Step }
  /** What `body` does to the folder and the variables ends with it. */
  | { kind: 'subshell'; body: Step }
  /** `body` may not run, and its status says nothing of what comes next. */
  | { kind: 'maybe'; body: Step }
  | { kind: 'while'; body: Step }
  | { kind: 'for'; variable: string; values: RawWord[]; body: Step };

export interface SimpleCommand {
  kind: 'command';
  /** With the assignments in front. */
  words: RawWord[];
  redirects: Redirect[];
  isPiped?: boolean;
}

export interface Redirect {
  /** `text` is a here-document or a here-string, and `copy` is `>&`, which also takes a file. */
  kind: 'read' | 'write' | 'copy' | 'text';
  target: RawWord;
}

/** A word before it is expanded. */
export interface RawWord {
  source: string;
  pieces: Piece[];
}

export type Piece =
  /** What was quoted has a backslash before each special character, as `escape` puts it. */
  | { kind: 'text'; pattern: string }
  /** `name` is absent where the value is changed on the way, as in `${file%.ts}`. */
  | { kind: 'variable'; source: string; name?: string; isQuoted: boolean }
  /** What commands print, or a sum. */
  | { kind: 'output'; source: string; body?: Step; isQuoted: boolean }
  /** `<(…)` or `>(…)`. */
  | { kind: 'pipe'; body: Step };

export function escape(text: string): string {
  return text.replace(/[\\*?[\]{},~()|!+@^$"]/g, '\\$&');
}

export function unescape(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

export function literalWord(text: string): RawWord {
  return { source: text, pieces: [{ kind: 'text', pattern: escape(text) }] };
}
