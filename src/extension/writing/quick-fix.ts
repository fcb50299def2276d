import * as vscode from 'vscode';
import type { DraftAttachment } from '../../ledger/attachment';
import { pathIn, type Folder } from '../rooms/agent-folder';
import { isProblem, problemsAttachment } from './problems';

const LINES_AROUND = 3;
/** A minified file is one line. The agent can read what is cut. */
const MOST_CODE_LENGTH = 10_000;
const MOST_TITLE_LENGTH = 60;

/** Offers to send each problem at the caret to the agent of its folder. */
export const quickFixProvider: vscode.CodeActionProvider = {
  provideCodeActions({ uri }, _range, { diagnostics }) {
    const problems = vscode.workspace.getWorkspaceFolder(uri) ? diagnostics.filter(isProblem) : [];
    return problems.map((diagnostic) => {
      const title =
        problems.length === 1 ? 'Fix with Quipu' : `Fix with Quipu: ${gistOf(diagnostic)}`;
      const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
      action.diagnostics = [diagnostic];
      action.command = { title, command: 'quipu.sendProblem', arguments: [uri, diagnostic] };
      return action;
    });
  },
};

/** The message that asks for a fix: the problem, and the code around it as the editor has it. */
export function fixRequest(
  document: vscode.TextDocument,
  diagnostic: vscode.Diagnostic,
  folder: Folder,
): { text: string; attachments: DraftAttachment[] } {
  const { uri } = document;
  const { start, end } = diagnostic.range;
  const around = document.validateRange(
    new vscode.Range(
      Math.max(0, start.line - LINES_AROUND),
      0,
      end.line + LINES_AROUND,
      Number.MAX_SAFE_INTEGER,
    ),
  );
  const code = document.getText(around).slice(0, MOST_CODE_LENGTH).trimEnd();
  const startLine = around.start.line + 1;
  const endLine = around.start.line + code.split('\n').length;
  return {
    text: `Fix the problem at ${pathIn(folder, uri) ?? uri.fsPath}:${start.line + 1}.`,
    attachments: [
      problemsAttachment([{ uri, diagnostic }], folder),
      { kind: 'selection', path: uri.fsPath, startLine, endLine, text: code },
    ],
  };
}

function gistOf({ message }: vscode.Diagnostic): string {
  const line = message.replace(/\s+/g, ' ');
  return line.length > MOST_TITLE_LENGTH ? `${line.slice(0, MOST_TITLE_LENGTH)}…` : line;
}
