import * as vscode from 'vscode';
import { splitLines } from '../../ledger/files/content';
import { diffLines } from '../../ledger/files/line-diff';

export interface Texts {
  /** What the document held when the merge was asked for. */
  asked: string;
  /** The same after a round trip through its encoding, which may lack some of its characters. */
  sent: string;
  merged: string;
}

/**
 * The least that puts a merge in a document, so that cursors stay where they are. Undefined if what
 * was typed since it was asked for touches the lines that it changes.
 */
export function editsFor(
  document: vscode.TextDocument,
  { asked, sent, merged }: Texts,
): vscode.TextEdit[] | undefined {
  const ending = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  const linesOf = (text: string): string[] => splitLines(text.replace(/\r\n|\r|\n/g, ending));
  const lines = linesOf(merged);
  const changes = diffLines(linesOf(sent), lines);
  const typed = diffLines(linesOf(asked), linesOf(document.getText()));
  if (changes.some(({ from, to }) => typed.some((each) => each.from <= to && from <= each.to))) {
    return undefined;
  }
  return changes.map(({ from, to, newFrom, newTo }) => {
    const above = typed.findLast((each) => each.to < from);
    const shift = above ? above.newTo - above.to : 0;
    const range = document.validateRange(new vscode.Range(from + shift, 0, to + shift, 0));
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
