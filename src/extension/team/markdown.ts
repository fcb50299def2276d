import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { pickText } from '../permissions/pick-text';
import type { LocatedAgent } from '../rooms/agents';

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
  if (picked) {
    await previewMarkdown(picked.file, { preserveFocus: false });
  }
}

/** As an editor, because the command `markdown.showPreviewToSide` always takes the focus. */
export async function previewMarkdown(
  file: string,
  { preserveFocus }: { preserveFocus: boolean },
): Promise<void> {
  if (!existsSync(file)) {
    throw new Error(`The file ${file} no longer exists.`);
  }
  await vscode.commands.executeCommand(
    'vscode.openWith',
    vscode.Uri.file(file),
    'vscode.markdown.preview.editor',
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus },
  );
}
