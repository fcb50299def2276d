import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { DraftAttachment } from '../../ledger/attachment';
import { pathIn, type Folder } from '../rooms/agent-folder';

/** More than this would bury the message. Errors come first, so they are the ones that stay. */
const MOST_PROBLEMS = 100;
const MOST_MESSAGE_LENGTH = 1000;
const SEVERITIES = ['error', 'warning', 'info', 'hint'];

export interface Problem {
  uri: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

/** What the Problems view lists for a folder, the most severe first. */
export function problemsIn(folder: Folder): Problem[] {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => pathIn(folder, uri) !== undefined)
    .flatMap(([uri, diagnostics]) =>
      diagnostics.filter(isProblem).map((diagnostic) => ({ uri, diagnostic })),
    )
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity);
}

export function isProblem({ severity }: vscode.Diagnostic): boolean {
  return severity !== vscode.DiagnosticSeverity.Hint;
}

export function problemsAttachment(problems: Problem[], folder: Folder): DraftAttachment {
  const lines = problems.slice(0, MOST_PROBLEMS).map((each) => describe(each, folder));
  if (problems.length > MOST_PROBLEMS) {
    lines.push(`… and ${problems.length - MOST_PROBLEMS} more`);
  }
  const text = lines.join('\n');
  const count = counted(problems.length, 'problem');
  const [first] = problems;
  if (!first || problems.some(({ uri }) => uri.fsPath !== first.uri.fsPath)) {
    return { kind: 'problems', name: count, text };
  }
  const file = first.uri.fsPath;
  const line = first.diagnostic.range.start.line + 1;
  return { kind: 'problems', name: `${count} in ${path.basename(file)}`, text, path: file, line };
}

/** As a compiler would put it: `src/app.ts:3:7: error: Cannot find name 'x'. (ts 2304)`. */
function describe({ uri, diagnostic }: Problem, folder: Folder): string {
  const { range, severity, message, source, code } = diagnostic;
  const file = pathIn(folder, uri) ?? uri.fsPath;
  const place = `${file}:${range.start.line + 1}:${range.start.character + 1}`;
  const text = message.slice(0, MOST_MESSAGE_LENGTH).replace(/\s+/g, ' ');
  // Some extensions give `null` for no code.
  const origin = [source, code && typeof code === 'object' ? code.value : code].join(' ').trim();
  return `${place}: ${SEVERITIES[severity] ?? 'error'}: ${text}${origin && ` (${origin})`}`;
}
