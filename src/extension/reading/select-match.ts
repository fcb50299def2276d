import * as vscode from 'vscode';
import { patternFor } from '../../common/sought';

/** Selects the occurrence of `text` that follows `ordinal` others, or else the last. */
export function selectMatch(
  editor: vscode.TextEditor,
  { text, ordinal }: { text: string; ordinal: number },
): void {
  const { document } = editor;
  let found: RegExpExecArray | undefined;
  let seen = 0;
  for (found of document.getText().matchAll(patternFor(text))) {
    if (seen++ === ordinal) {
      break;
    }
  }
  if (found) {
    const start = document.positionAt(found.index);
    const end = document.positionAt(found.index + found[0].length);
    editor.selection = new vscode.Selection(start, end);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
  }
}
