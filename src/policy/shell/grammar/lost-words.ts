import type { SyntaxNode } from '../syntax';
import { descendants } from './faults';

const BEFORE_DOCUMENT = /([ \t]+)([-*@?_])[ \t]*<</y;

/** The grammar drops a word of one sign in front of `<<`, such as the dash in `python3 - <<EOF`. */
export function restoreLostWords(root: SyntaxNode, line: string): void {
  for (const { children } of descendants(root)) {
    children.forEach((node, index) => {
      const previous = children[index - 1];
      if (previous && node.type === 'heredoc_redirect') {
        restoreBefore(node, previous.start + previous.text.length, line);
      }
    });
  }
}

/** The word joins the redirect, where the grammar puts the arguments that follow `<<EOF`. */
function restoreBefore(redirect: SyntaxNode, from: number, line: string): void {
  BEFORE_DOCUMENT.lastIndex = from;
  const [, space, text] = BEFORE_DOCUMENT.exec(line) ?? [];
  if (space === undefined || text === undefined) {
    return;
  }
  const start = from + space.length;
  const word = { type: 'word', field: 'argument', isNamed: true, start, text, children: [] };
  redirect.children.unshift(word);
  redirect.text = line.slice(start, redirect.start + redirect.text.length);
  redirect.start = start;
}
