import path from 'node:path';
import * as vscode from 'vscode';
import type { ReadingRequest } from '../../../webview/protocol/reading';
import type { Handlers } from './handler';

export const readingHandlers: Handlers<ReadingRequest> = {
  async openFile({ path: file, line = 1, endLine = line, column = 1 }, { room }) {
    const uri = vscode.Uri.file(path.resolve(room.folder.uri.fsPath, file));
    const selection = new vscode.Range(line - 1, column - 1, endLine - 1, column - 1);
    await vscode.commands.executeCommand('vscode.open', uri, { selection });
  },
  async copy({ text }) {
    await vscode.env.clipboard.writeText(text);
  },
};
