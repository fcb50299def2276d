import * as vscode from 'vscode';

/**
 * After a save, VS Code calls a document clean until its next change, even if a key was typed during
 * the write. Its tab knows better.
 */
export function isUnsaved({ isDirty, uri }: vscode.TextDocument): boolean {
  return isDirty || urisOfDirtyTabs().some((shown) => shown.toString() === uri.toString());
}

/** The documents of files that have typing which is not saved. */
export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    (document) => document.uri.scheme === 'file' && isUnsaved(document),
  );
}

function urisOfDirtyTabs(): vscode.Uri[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ isDirty, input }) =>
      isDirty && input instanceof vscode.TabInputText ? [input.uri] : [],
    );
}
