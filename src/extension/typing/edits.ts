import * as vscode from 'vscode';
import { splitLines } from '../../ledger/files/content';
import { diffLines } from '../../ledger/files/line-diff';

/**
 * The least that turns a document into `wanted`, so that cursors stay where they are. `sent` is its
 * text after a round trip through its encoding: a character that the encoding lacks is no change.
 */
export function editsTowards(
  document: vscode.TextDocument,
  sent: string,
  wanted: string,
): vscode.TextEdit[] {
  const ending = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  const linesOf = (text: string): string[] => splitLines(text.replace(/\r\n|\r|\n/g, ending));
  const lines = linesOf(wanted);
  return diffLines(linesOf(sent), lines).map(({ from, to, newFrom, newTo }) => {
    const range = document.validateRange(new vscode.Range(from, 0, to, 0));
    return narrowed(document, range, lines.slice(newFrom, newTo).join(''));
  });
}

/** Leaves alone what the old text and the new one have in common at either end. */
function narrowed(
  document: vscode.TextDocument,
  range: vscode.Range,
  text: string,
): vscode.TextEdit {
  const [old, next] = [unitsOf(document.getText(range)), unitsOf(text)];
  const head = commonLength(old, next);
  const tail = commonLength(old.slice(head).reverse(), next.slice(head).reverse());
  const start = document.offsetAt(range.start);
  const positionOf = (index: number): vscode.Position =>
    document.positionAt(start + old.slice(0, index).join('').length);
  return vscode.TextEdit.replace(
    new vscode.Range(positionOf(head), positionOf(old.length - tail)),
    next.slice(head, next.length - tail).join(''),
  );
}

/** An edit must split neither a surrogate pair nor a line ending. */
function unitsOf(text: string): string[] {
  return text.match(/\r\n|./gsu) ?? [];
}

function commonLength(one: string[], other: string[]): number {
  const index = one.findIndex((unit, at) => unit !== other[at]);
  return index === -1 ? one.length : index;
}
