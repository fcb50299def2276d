import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { abridged } from '../../common/abridged';
import { pickText } from '../pick-text';
import { readOnlyDocument } from '../reading/read-only';
import type { LocatedAgent } from '../rooms/agents';

/** Parsing more would hold up the extension host. */
const LONGEST_COPY = 200_000;

/** Lists the files that the agent has put on show, and shows one again. */
export async function chooseMarkdown({ agent }: LocatedAgent): Promise<void> {
  const picked = await vscode.window.showQuickPick(
    agent.markdownFiles.map((file) => ({
      label: pickText(path.basename(file)),
      description: pickText(path.dirname(file)),
      file,
    })),
    { placeHolder: `What ${agent.name} has shown, newest first`, matchOnDescription: true },
  );
  if (!picked) {
    return;
  }
  if (!existsSync(picked.file)) {
    throw new Error(`The file ${picked.file} no longer exists.`);
  }
  await preview(vscode.Uri.file(picked.file), { preserveFocus: false });
}

/**
 * Shows a copy that loads nothing. The file's own preview would fetch its images, now or after an
 * edit, and so tell their servers whatever the agent put in the addresses.
 */
export async function previewUnasked(
  file: string,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const { inert } = await import('../../room/history/inert-markdown');
  const text = inert(abridged(await readFile(file, 'utf8'), LONGEST_COPY));
  await preview(readOnlyDocument(path.basename(file), text, extension), { preserveFocus: true });
}

/** As an editor, because the command `markdown.showPreviewToSide` always takes the focus. */
async function preview(uri: vscode.Uri, options: { preserveFocus: boolean }): Promise<void> {
  await vscode.commands.executeCommand('vscode.openWith', uri, 'vscode.markdown.preview.editor', {
    viewColumn: vscode.ViewColumn.Beside,
    ...options,
  });
}
