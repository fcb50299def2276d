import type { SyntaxNode } from '../syntax';
import { MISREAD, readDocument, readWord, type WordContext } from './read-word';
import { literalWord, type RawWord, type Redirect, type SimpleCommand } from './step';

const REDIRECTS: Record<string, Redirect['kind']> = {
  '<': 'read',
  '>': 'write',
  '>>': 'write',
  '>|': 'write',
  '&>': 'write',
  '&>>': 'write',
  '>&': 'copy',

  '<<<': 'text',
};

/** Adds words and redirects to `command`. */
export function extendCommand(
  command: SimpleCommand,
  nodes: SyntaxNode[],
  context: WordContext,
): void {
  const isRedirect = (node: SyntaxNode): boolean => node.type.endsWith('_redirect');
  const words = nodes.filter((node) => !isRedirect(node));
  command.words.push(...readWords(words, context));

  for (const node of nodes.filter(isRedirect)) {
    if (node.type === 'heredoc_redirect') {
      const rest = node.children.filter(
        ({ field }) => field === 'argument' || field === 'redirect',
      );
      command.redirects.push({ kind: 'text', target: readHereDocument(node, context) });
      extendCommand(command, rest, context);
      continue;
    }
    // The grammar takes all the words that follow a redirect for its targets.
    const [operator, ...rest] = node.children.filter(({ field }) => field !== 'descriptor');
    const following = readWords(rest, context);
    const kind = REDIRECTS[operator?.type ?? ''];
    const target = kind && following.shift();
    command.redirects.push(...(target ? [{ kind, target }] : []));
    command.words.push(...following);
  }
}

/** The grammar splits some words in two, so nodes that touch are joined. */
export function readWords(nodes: SyntaxNode[], context: WordContext): RawWord[] {
  const spans: { start: number; text: string }[] = [];
  for (const { start, text } of nodes) {
    const last = spans.at(-1);
    if (last && last.start + last.text.length === start) {
      last.text += text;
    } else {
      spans.push({ start, text });
    }
  }
  return spans.map(({ start, text }) => readWord(text, start, context));
}

/** `[ … ]` and `[[ … ]]`, as the commands that they look like. */
export function readTest(node: SyntaxNode, context: WordContext): RawWord[] {
  const leaves = (each: SyntaxNode): SyntaxNode[] =>
    /^(unary|binary|parenthesized)_expression$/.test(each.type)
      ? each.children.flatMap(leaves)
      : [each];
  const nodes = node.children.flatMap(leaves);
  // Only between double brackets is `>` not a redirect.
  return node.text.startsWith('[[')
    ? nodes.map(({ isNamed, text, start }) =>
        isNamed ? readWord(text, start, context) : literalWord(text),
      )
    : readWords(nodes, context);
}

function readHereDocument(node: SyntaxNode, context: WordContext): RawWord {
  const child = (type: string): SyntaxNode | undefined =>
    node.children.find((each) => each.type === type);
  const opening = child('heredoc_start')?.text ?? '';
  const [, quote, delimiter] = /^(\\|['"]?)([\w.-]+)['"]?$/.exec(opening) ?? [];
  const body = child('heredoc_body') ?? { start: 0, text: '' };

  // The grammar also ends a document at an indented delimiter, which a shell does not.
  const lines = node.text
    .split('\n')
    .map((line) => (child('<<-') ? line.replace(/^\t+/, '') : line));
  const endsInPlace = delimiter !== undefined && lines.indexOf(delimiter) === lines.length - 1;
  if (!endsInPlace || (!quote && lines.at(-2)?.endsWith('\\'))) {
    context.fault(MISREAD);
  }
  return quote ? literalWord(body.text) : readDocument(body.text, body.start, context);
}
