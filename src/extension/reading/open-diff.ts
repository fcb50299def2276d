import path from 'node:path';
import * as vscode from 'vscode';
import type { Diff } from '../../ledger/call';
import { sha256 } from '../../ledger/hash';
import { visibleText } from '../../webview/shared/visible-text';
import { columnForReading } from './column';

const SCHEME = 'quipu-diff';

/** The sides of the diffs that were opened, by their hashes, so that one diff has one tab. */
const texts = new Map<string, string>();
let provider: vscode.Disposable | undefined;

/** Shows a change as the agent gave it, whatever the file holds now. Both sides are read-only. */
export async function openDiff(diff: Diff, extension: vscode.ExtensionContext): Promise<void> {
  if (!provider) {
    provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    });
    extension.subscriptions.push(provider);
  }
  const name = visibleText(path.basename(diff.path));
  await vscode.commands.executeCommand(
    'vscode.diff',
    documentOf(name, diff.oldText ?? ''),
    documentOf(name, diff.newText),
    `${name} (agent’s edit)`,
    { viewColumn: columnForReading() },
  );
}

/** The file's name tells the editor its language. */
function documentOf(name: string, text: string): vscode.Uri {
  const hash = sha256(Buffer.from(text));
  texts.set(hash, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: hash });
}
