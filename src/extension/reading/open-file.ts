import { stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { FilePlace } from '../../webview/shared/file-place';
import { visibleText } from '../../webview/shared/visible-text';
import { pathIn, type Folder } from '../rooms/agent-folder';
import { columnForReading } from './column';

const MOST_CANDIDATES = 50;
/** The editor clamps a position to its line. */
const END_OF_LINE = 2 ** 30;

/** Opens a file at a place, or reveals a folder in the Explorer. */
export async function openFile(place: FilePlace, folder: Folder): Promise<void> {
  const file = path.resolve(folder.uri.fsPath, place.path.replace(/^~(?=[\\/])/, os.homedir()));
  const found = await stat(file).catch(() => undefined);
  if (found?.isDirectory()) {
    await vscode.commands.executeCommand('revealInExplorer', vscode.Uri.file(file));
    return;
  }
  const uri = found ? vscode.Uri.file(file) : await findByEnding(place.path, folder);
  if (uri) {
    const options = { selection: selectionOf(place), viewColumn: columnForReading() };
    await vscode.commands.executeCommand('vscode.open', uri, options);
  }
}

/** Agents often name a file without its folders. Answers with nothing if the user chose none. */
async function findByEnding(name: string, folder: Folder): Promise<vscode.Uri | undefined> {
  const missing = `Cannot open ${visibleText(name)}: there is no such file`;
  if (path.isAbsolute(name) || /^(~|\.\.?)[\\/]/.test(name)) {
    throw new Error(`${missing}.`);
  }
  const literal = name.replaceAll('\\', '/').replace(/[[\]{}*?]/g, '[$&]');
  const pattern = new vscode.RelativePattern(folder.uri, `**/${literal}`);
  const uris = await vscode.workspace.findFiles(pattern, '**/node_modules/**', MOST_CANDIDATES);
  if (uris.length === 0) {
    throw new Error(`${missing} in ${folder.name}.`);
  }
  if (uris.length === 1) {
    return uris[0];
  }
  const items = uris
    .map((uri) => ({ uri, label: pathIn(folder, uri) ?? uri.fsPath }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const placeHolder = `Several files are named ${visibleText(name)}`;
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.uri;
}

function selectionOf({ line, endLine, column = 1 }: FilePlace): vscode.Range | undefined {
  if (line === undefined) {
    return undefined;
  }
  const start = new vscode.Position(line - 1, column - 1);
  const isRange = endLine !== undefined && endLine >= line;
  return new vscode.Range(start, isRange ? new vscode.Position(endLine - 1, END_OF_LINE) : start);
}
