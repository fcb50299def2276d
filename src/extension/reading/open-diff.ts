import path from 'node:path';
import * as vscode from 'vscode';
import type { Diff } from '../../ledger/call';
import { visibleText } from '../../webview/shared/visible-text';
import { columnForReading } from './column';
import { readOnlyDocument } from './read-only';

/** Shows a change as the agent gave it, whatever the file holds now. Both sides are read-only. */
export async function openDiff(
  diff: Diff,
  extension: vscode.ExtensionContext,
  label = 'agent’s edit',
): Promise<void> {
  const name = visibleText(path.basename(diff.path));
  await vscode.commands.executeCommand(
    'vscode.diff',
    readOnlyDocument(name, diff.oldText ?? '', extension),
    readOnlyDocument(name, diff.newText, extension),
    `${name} (${label})`,
    { viewColumn: columnForReading() },
  );
}
