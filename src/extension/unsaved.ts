import * as vscode from 'vscode';
import { allTabs } from './panel/editor-tabs';

/**
 * After a save, VS Code calls a document clean until its next change, even if a key was typed during
 * the write. Its tab knows better.
 */
export function isUnsaved({ isDirty, uri }: vscode.TextDocument): boolean {
  const showsIt = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
  return isDirty || allTabs().some((tab) => tab.isDirty && showsIt(tab));
}

/** The documents of files that have typing which is not saved. */
export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    (document) => document.uri.scheme === 'file' && isUnsaved(document),
  );
}
