/** A node of tree-sitter's bash grammar, as plain data. What could not be parsed is an `ERROR`. */
export interface SyntaxNode {
  /** The grammar's name for it, or for a keyword or an operator the token itself. */
  type: string;
  /** Its role in its parent, such as `name` or `body`. */
  field?: string;
  /** False for a keyword or an operator. */
  isNamed: boolean;
  /** Where `text` starts in the line. */
  start: number;
  text: string;
  children: SyntaxNode[];
}

/** Throws `TooIntricate` rather than keep the thread for long. */
export type ShellParser = (line: string) => SyntaxNode;
