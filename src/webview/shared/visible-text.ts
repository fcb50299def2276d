/** Text as it is, or a mark that stands for a character which cannot be seen. */
export interface Piece {
  text: string;
  isMark: boolean;
}

export const LINE_BREAK_MARK = '⏎';

/** Controls, bidi and zero-width characters, and every space but the ordinary one. */
const HIDDEN = /([\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ])/u;

/** Splits text so that nothing in it can hide, reorder or overwrite the rest. */
export function visiblePieces(text: string): Piece[] {
  return text
    .split(HIDDEN)
    .map((part, index) => {
      const isMark = index % 2 === 1;
      return { text: isMark ? markFor(part) : part, isMark };
    })
    .filter((piece) => piece.text !== '');
}

/** The text on one line, with a mark for each hidden character. */
export function visibleText(text: string): string {
  return visiblePieces(text)
    .map((piece) => piece.text)
    .join('');
}

function markFor(character: string): string {
  if (character === '\n') {
    return LINE_BREAK_MARK;
  }
  if (character === '\t') {
    return '⇥';
  }
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `⟨U+${code.padStart(4, '0')}⟩`;
}
