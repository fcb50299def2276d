import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { messageOf } from '../../common/errors';
import { exportToFile } from '../../room/data/export-file';
import { runImport } from '../../room/data/run-import';
import { readStoredLedger, type LedgerSite } from '../../room/data/stored-ledger';
import { describeOutcome } from '../../room/data/wording';
import { dateOf } from '../../room/story/layout';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import { withProgress } from './progress';

const FILTERS = { 'JSON Lines': ['jsonl', 'ndjson'], 'All Files': ['*'] };

export async function exportLedger(site: LedgerSite): Promise<void> {
  // Not in the project, where it might be committed: it holds all that was said.
  const name = `${path.basename(site.folder)}-ledger-${dateOf({ time: Date.now() })}.jsonl`;
  const target = await vscode.window.showSaveDialog({
    title: 'Export Ledger',
    saveLabel: 'Export',
    defaultUri: vscode.Uri.file(path.join(os.homedir(), name)),
    filters: FILTERS,
  });
  if (!target) {
    return;
  }
  const file = pathOf(target);
  await withProgress('Exporting the ledger', async ({ signal, report }) => {
    try {
      const records = await readStoredLedger(site, (store) =>
        exportToFile(store, file, { signal, onProgress: report }),
      );
      const message = `Exported ${counted(records, 'record')} to ${file}`;
      void vscode.window.showInformationMessage(inertText(message));
    } catch (error) {
      if (!signal.aborted) {
        throw new Error(`Cannot export to ${file}: ${messageOf(error)}`, { cause: error });
      }
    }
  });
}

export async function importLedger(room: FolderRoom): Promise<void> {
  const [source] =
    (await vscode.window.showOpenDialog({
      title: 'Import Ledger',
      openLabel: 'Import',
      defaultUri: vscode.Uri.file(os.homedir()),
      filters: FILTERS,
    })) ?? [];
  if (!source) {
    return;
  }
  const file = pathOf(source);
  await withProgress('Importing the ledger', async ({ signal, report }) => {
    const client = await room.open();
    try {
      const outcome = await runImport(
        client,
        { file, name: path.basename(file) },
        {
          signal,
          onProgress: ({ stage, percent }) =>
            report((stage === 'adding' ? 50 : 0) + percent / 2, `${stage} the records`),
        },
      );
      const hasAgents =
        outcome.added > 0 && client.view.formerAgents.some(({ isImported }) => isImported);
      const hint = hasAgents ? ' Find their conversations under “Imported” in the agent list.' : '';
      void vscode.window.showInformationMessage(describeOutcome(outcome) + hint);
    } catch (error) {
      if (!signal.aborted) {
        const message = `Cannot import ${path.basename(file)}. ${messageOf(error)}`;
        throw new Error(message, { cause: error });
      }
      // It says how far it had come.
      void vscode.window.showInformationMessage(inertText(messageOf(error)));
    }
  });
}

function pathOf(uri: vscode.Uri): string {
  if (uri.scheme !== 'file') {
    throw new Error('Choose a file on the machine that has the workspace folder.');
  }
  return uri.fsPath;
}
