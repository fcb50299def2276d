import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { codeOf } from '../../common/errors';
import type { DraftAttachment } from '../../ledger/attachment';
import { MOST_ATTACHED_TEXT } from '../../ledger/attachment-limits';
import { imageTypeOf, MOST_IMAGE_BYTES } from '../../webview/shared/draft-attachments';

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** A file or folder by its path, or an image by its bytes if the agent can take it so. */
export async function attachmentFor(
  file: string,
  { acceptsImages }: { acceptsImages: boolean },
): Promise<DraftAttachment> {
  const status = await stat(file).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new Error(`${file} does not exist.`) : error;
  });
  if (status.isDirectory()) {
    return { kind: 'folder', path: file };
  }
  if (acceptsImages && IMAGE_NAME.test(file) && status.size <= MOST_IMAGE_BYTES) {
    const bytes = await readFile(file);
    const mimeType = imageTypeOf(bytes);
    if (mimeType) {
      return { kind: 'image', name: path.basename(file), mimeType, data: bytes.toString('base64') };
    }
  }
  return { kind: 'file', path: file };
}

/** In a remote window, the page knows this machine's files by `vscode-remote:` addresses. */
export function fileOfDrop(address: string): string {
  const uri = vscode.Uri.parse(address, true);
  return (uri.scheme === 'file' ? uri : vscode.Uri.file(uri.path)).fsPath;
}

/** The text as the editor has it, saved or not. An empty range stands for its line. */
export function selectionAttachment(
  document: vscode.TextDocument,
  selection: vscode.Range,
): DraftAttachment {
  const range = selection.isEmpty ? document.lineAt(selection.start).range : selection;
  const text = document.getText(range);
  if (text.trim() === '') {
    throw new Error('Select some text first.');
  }
  if (text.length > MOST_ATTACHED_TEXT) {
    const limit = MOST_ATTACHED_TEXT.toLocaleString('en');
    throw new Error(`The selection is longer than ${limit} characters. Add its file instead.`);
  }
  const startLine = range.start.line + 1;
  // Whole lines are selected up to the start of the next one.
  const endLine = range.end.character === 0 ? range.end.line : range.end.line + 1;
  if (document.uri.scheme !== 'file') {
    const name = `${path.basename(document.fileName)}:${startLine}-${endLine}`;
    return { kind: 'text', name, text };
  }
  return { kind: 'selection', path: document.uri.fsPath, startLine, endLine, text };
}
