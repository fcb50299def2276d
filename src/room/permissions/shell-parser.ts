import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { TreeCursor } from '@vscode/tree-sitter-wasm';
import { messageOf } from '../../common/errors';
import { refuseLinePast, TooIntricate } from '../../policy/intricacy';
import type { ShellParser, SyntaxNode } from '../../policy/shell/syntax';

/** Far more than a long chain needs, and far less than would overflow the stack. */
const MOST_DEPTH = 400;

/**
 * The parser reports after every hundred steps, so this is about 20,000 words. Its recovery from an
 * error takes quadratic time in what it has read.
 */
const MOST_REPORTS = 1000;

const parsers = new Map<string, Promise<ShellParser>>();

/** Loads the grammar from `dist` on first use. After a failure, the next call tries again. */
export function loadShellParser(dist: string): Promise<ShellParser> {
  const parser =
    parsers.get(dist) ??
    load(dist).catch((cause: unknown) => {
      parsers.delete(dist);
      throw new Error(`The shell grammar could not be loaded from ${dist}: ${messageOf(cause)}`, {
        cause,
      });
    });
  parsers.set(dist, parser);
  return parser;
}

async function load(dist: string): Promise<ShellParser> {
  const grammar = await readFile(path.join(dist, 'tree-sitter-bash.wasm'));
  const { Language, Parser } = (await import('@vscode/tree-sitter-wasm')).default;
  await Parser.init({ locateFile: (name) => path.join(dist, name) });
  const language = await Language.load(grammar);
  const parser = new Parser().setLanguage(language);

  return (line) => {
    let reports = 0;
    const tree = parser.parse(line, null, { progressCallback: () => ++reports > MOST_REPORTS });
    if (!tree) {
      // Otherwise the next line would be read as the rest of this one.
      parser.reset();
      throw new TooIntricate('the limit of about 20,000 words for a command line');
    }
    // Both live in WebAssembly memory, which no garbage collector frees.
    const cursor = tree.walk();
    try {
      return copy(cursor, line, 0);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

function copy(cursor: TreeCursor, line: string, depth: number): SyntaxNode {
  refuseLinePast(MOST_DEPTH, depth, 'levels of chains and brackets');
  const isLost = cursor.nodeIsMissing;
  const node: SyntaxNode = {
    type: isLost ? 'ERROR' : cursor.nodeType,
    field: cursor.currentFieldName ?? undefined,
    isNamed: isLost || cursor.nodeIsNamed,
    start: cursor.startIndex,
    text: line.slice(cursor.startIndex, cursor.endIndex),
    children: [],
  };
  if (!isLost && cursor.gotoFirstChild()) {
    do {
      node.children.push(copy(cursor, line, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}
