import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/support/paths';
import { wordsIn } from '../../src/ledger/words';
import { ROW_WORDS, STORY_WORDS } from '../../src/room/story/own-words';

const ROW_FILES = [
  ...['common/abridged.ts', 'ledger/call-name.ts'],
  ...[
    ...['attachment-name', 'changed-files', 'draft-words', 'rewind-row', 'row-text'],
    ...['transcript', 'turn-rows', 'watch-rows', 'watch-words'],
  ].map((name) => `ledger/folds/${name}.ts`),
];
const STORY_FILES = [
  ...readdirSync(path.join(ROOT, 'src/room/story'))
    .filter((name) => /(sentences|narrator|cast)\.ts$/.test(name))
    .map((name) => `room/story/${name}`),
  ...['room/timeline/words.ts', 'room/data/wording.ts', 'room/why/causes.ts'],
];

const VERB = /^[a-z]+\.[a-z]+$/;

test.each([
  ['ROW_WORDS', ROW_WORDS, ROW_FILES],
  ['STORY_WORDS', STORY_WORDS, STORY_FILES],
])('%s in own-words.ts has each word of the wording', (_, listed, files) => {
  const known = wordsIn(listed).join(' ');
  const used = new Set(files.flatMap(wordingOf).flatMap(wordsIn));
  expect(used.size).toBeGreaterThan(100);
  expect([...used].filter((word) => !known.includes(word) && !/^\d+$/.test(word))).toEqual([]);
});

/** The texts in a source file that may be shown. */
function wordingOf(file: string): string[] {
  const source = readFileSync(path.join(ROOT, 'src', file), 'utf8');
  return textsIn(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true));
}

function textsIn(node: ts.Node): string[] {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) {
    return [];
  }
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
    if (isCompared(node.parent) || VERB.test(node.text)) {
      return [];
    }
    const isCounted =
      ts.isCallExpression(node.parent) && node.parent.expression.getText() === 'counted';
    return [isCounted ? `${node.text}s` : node.text];
  }
  return node.getChildren().flatMap(textsIn);
}

function isCompared(parent: ts.Node): boolean {
  return (
    ts.isCaseClause(parent) ||
    (ts.isBinaryExpression(parent) && parent.operatorToken.getText().includes('=='))
  );
}
