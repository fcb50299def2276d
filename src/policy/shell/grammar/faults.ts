import type { SyntaxNode } from '../syntax';
import { MISREAD } from './read-word';

/** Nodes that cannot go on after the end of a line. */
const ON_ONE_LINE =
  /^((declaration_|unset_|negated_)?command|redirected_statement|(file|herestring)_redirect|variable_assignments)$/;
/** Nodes whose children must account for all of their text. A word is read from its text instead. */
const STRUCTURE = /^(program|list|pipeline|subshell|do_group|\w+_(statement|clause|item|command))$/;

export function descendants(root: SyntaxNode): SyntaxNode[] {
  const nodes = [root];
  for (const node of nodes) {
    node.children.forEach((child) => nodes.push(child));
  }
  return nodes;
}

/** Why the tree cannot be trusted to say what a shell would do with `line`, if it cannot. */
export function faultInTree(root: SyntaxNode, line: string): string | undefined {
  const nodes = descendants(root);
  if (nodes.some(({ type }) => type === 'ERROR')) {
    return 'a syntax error';
  }
  const whole = { ...root, start: 0, text: line };
  // A shell joins the two halves before it reads them, and the grammar does not.
  const splitsToken = /(\S|\\\s)\\\n\S/.test(line);
  const isMisread = [whole, ...nodes].some((node) => skipsText(node) || isMisplaced(node, line));
  return splitsToken || isMisread || line.includes('\0') ? MISREAD : undefined;
}

function skipsText({ type, start, text, children }: SyntaxNode): boolean {
  const isOnOneLine = ON_ONE_LINE.test(type);
  if (!isOnOneLine && !STRUCTURE.test(type)) {
    return false;
  }
  const ends = [start, ...children.map((child) => child.start + child.text.length)];
  return ends.some((end, index) => {
    const next = children[index]?.start ?? start + text.length;
    const gap = text.slice(end - start, next - start).replaceAll('\\\n', '');
    return (isOnOneLine ? /[^ \t]/ : /[^ \t\n]/).test(gap);
  });
}

function isMisplaced({ type, start, text }: SyntaxNode, line: string): boolean {
  const next = line.slice(start + text.length, start + text.length + 2);
  switch (type) {
    case 'comment':
      return /[^ \t\n;]/.test(line.charAt(start - 1));
    case 'heredoc_end':
      return /^[^\n]/.test(next);
    // The grammar takes the descriptor in `0<file` and `{name}<file` for an argument.
    case 'number':
    case 'concatenation':
      return /^(\d+|\{\w+\})$/.test(text) && /^[<>]/.test(next);
    // What a command is fed decides what it reads, and these would make that uncertain.
    case 'file_descriptor':
      return Number(text) === 0 || next === '<<';
    case '<&':
    case '<&-':
      return true;
    default:
      return false;
  }
}
