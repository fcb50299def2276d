import * as vscode from 'vscode';
import { unknownVariablesIn, VARIABLES } from '../../room/prompts/variables';
import { registerSettingFiles } from '../libraries/setting-files';
import { PROMPT_TEXTS } from './texts';

/** Lets prompts open in an editor, which completes variables and warns of unknown ones. */
export function registerPromptEditor(): vscode.Disposable {
  const { scheme } = PROMPT_TEXTS;
  const warnings = vscode.languages.createDiagnosticCollection('quipu-prompts');

  function check(document: vscode.TextDocument): void {
    if (document.uri.scheme === scheme) {
      warnings.set(document.uri, warningsFor(document));
    }
  }

  vscode.workspace.textDocuments.forEach(check);
  return vscode.Disposable.from(
    registerSettingFiles(PROMPT_TEXTS),
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === scheme) {
        warnings.delete(uri);
      }
    }),
    vscode.languages.registerCompletionItemProvider(
      { scheme },
      { provideCompletionItems: completionsAt },
      '{',
    ),
    warnings,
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
