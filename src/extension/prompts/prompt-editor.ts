import * as vscode from 'vscode';
import { PROMPT_SCHEME, PromptFiles } from './prompt-files';
import { unknownVariablesIn, VARIABLES } from '../../room/prompts/variables';

/** Lets prompts open in an editor, which completes variables and warns of unknown ones. */
export function registerPromptEditor(): vscode.Disposable {
  const files = new PromptFiles();
  const warnings = vscode.languages.createDiagnosticCollection('quipu-prompts');

  function check(document: vscode.TextDocument): void {
    if (document.uri.scheme === PROMPT_SCHEME) {
      warnings.set(document.uri, warningsFor(document));
    }
  }

  vscode.workspace.textDocuments.forEach(check);
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(PROMPT_SCHEME, files, { isCaseSensitive: true }),
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === PROMPT_SCHEME) {
        warnings.delete(uri);
      }
    }),
    vscode.languages.registerCompletionItemProvider(
      { scheme: PROMPT_SCHEME },
      { provideCompletionItems: completionsAt },
      '{',
    ),
    warnings,
    files,
  );
}

function warningsFor(document: vscode.TextDocument): vscode.Diagnostic[] {
  const known = Object.keys(VARIABLES).join(', ');
  return unknownVariablesIn(document.getText()).map(
    ({ name, start, end }) =>
      new vscode.Diagnostic(
        new vscode.Range(document.positionAt(start), document.positionAt(end)),
        `“${name}” is not a variable, and stays as typed. The variables are ${known}.`,
        vscode.DiagnosticSeverity.Warning,
      ),
  );
}

function completionsAt(
  document: vscode.TextDocument,
  caret: vscode.Position,
): vscode.CompletionItem[] {
  const line = document.lineAt(caret).text;
  const typed = /\{\{ *([\w.]*)$/.exec(line.slice(0, caret.character))?.[1];
  if (typed === undefined) {
    return [];
  }
  const isClosed = line.slice(caret.character).trimStart().startsWith('}');
  return Object.entries(VARIABLES).map(([name, meaning]) => {
    const item = new vscode.CompletionItem(name, vscode.CompletionItemKind.Variable);
    item.detail = meaning;
    item.insertText = isClosed ? name : `${name}}}`;
    item.range = new vscode.Range(caret.translate(0, -typed.length), caret);
    return item;
  });
}
