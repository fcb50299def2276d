import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { wordsIn } from '../../src/ledger/words';

/** A verb, or the start of an artifact's name. The index has those from the records. */
const NAME_IN_RECORDS = /^[a-z]+(\.[a-z]*|:)$/;

/**
 * The words of every text that these modules, and all that they import, may show. A word too many
 * only makes a search for it read every record, whereas one too few would hide matches.
 */
export function ownWordsOf(roots: string[]): string[] {
  const files = new Set(roots);
  const texts: string[] = [];
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
    importsOf(source).forEach((imported) => files.add(imported));
    texts.push(...textsIn(source));
  }
  // Any may be counted, and a plural has its singular in it.
  return [...new Set(texts.flatMap(wordsIn))].sort().map((word) => `${word}S`);
}

function importsOf(source: ts.SourceFile): string[] {
  return source.statements
    .filter(ts.isImportDeclaration)
    .filter(({ importClause }) => importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword)
    .map(({ moduleSpecifier }) => (moduleSpecifier as ts.StringLiteral).text)
    .map((name) => path.resolve(path.dirname(source.fileName), `${name}.ts`))
    .filter((file) => existsSync(file));
}

function textsIn(node: ts.Node): string[] {
  if (isNeverShown(node)) {
    return [];
  }
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
    return isCompared(node.parent) || NAME_IN_RECORDS.test(node.text) ? [] : [node.text];
  }
  const texts: string[] = [];
  node.forEachChild((child) => void texts.push(...textsIn(child)));
  return texts;
}

/** The texts in a schema are those of records. */
function isNeverShown(node: ts.Node): boolean {
  return (
    ts.isImportDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    ts.isTypeNode(node) ||
    ts.isThrowStatement(node) ||
    (ts.isCallExpression(node) && node.expression.getText().startsWith('z.'))
  );
}

function isCompared(parent: ts.Node): boolean {
  return (
    ts.isCaseClause(parent) ||
    (ts.isBinaryExpression(parent) && parent.operatorToken.getText().includes('=='))
  );
}
