import * as vscode from 'vscode';
import type { Problem, RigPlace } from '../../knot/format/definitions';
import { readRig, readText } from '../../knot/format/read-rig';
import { unknownAgents } from '../../knot/format/unknown-agents';
import type { SettingSources } from '../../room/settings';
import { folderSettings } from '../rooms/folder-settings';
import { unsavedDocuments } from '../unsaved';

/** VS Code ends a range with its line. */
const END_OF_LINE = 10_000;

/** One entry for each problem, which a collection merges by file. */
export function diagnose(rigs: RigPlace[]): [vscode.Uri, vscode.Diagnostic[]][] {
  return rigs
    .flatMap(problemsOf)
    .map((problem) => [vscode.Uri.file(problem.file), [diagnosticOf(problem)]]);
}

/** A file as the user sees it, saved or not. */
export function readAsTyped(file: string): string {
  const unsaved = unsavedDocuments().find(({ uri }) => uri.fsPath === file);
  return unsaved?.getText() ?? readText(file);
}

export function settingsOf({ root }: RigPlace): SettingSources {
  return folderSettings(vscode.Uri.file(root));
}

function problemsOf(place: RigPlace): Problem[] {
  const { problems, profiles } = readRig(place, readAsTyped);
  return [...problems, ...unknownAgents(profiles, settingsOf(place))];
}

function diagnosticOf({ severity, line, message }: Problem): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(line - 1, 0, line - 1, END_OF_LINE),
    message,
    vscode.DiagnosticSeverity[severity === 'error' ? 'Error' : 'Warning'],
  );
  diagnostic.source = 'Quipu';
  return diagnostic;
}
