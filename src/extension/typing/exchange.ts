import * as vscode from 'vscode';
import { LONGEST_TEXT_BYTES } from '../../ledger/files/content';
import type { RoomClient } from '../../room/client';
import type { BaseKeeper } from './base';
import { readBytes } from './disk';
import { editsFor, type Texts } from './edits';

/**
 * Sends a document's text to the room, and puts the merge that comes back in the document. Answers
 * with the base that this leaves it on.
 */
export async function exchange(
  client: RoomClient,
  type: 'mergeTyping' | 'beginSave',
  document: vscode.TextDocument,
  keeper: BaseKeeper,
): Promise<string | Buffer> {
  for (;;) {
    const { fileName: file, version } = document;
    const before = keeper.base;
    const text = document.getText();
    const onDisk = readBytes(file);
    const content = before.content ?? onDisk ?? text;
    const [base, typed] = await Promise.all([
      toBase64(content, document),
      toBase64(text, document),
    ]);
    const { merged } = await client.run({ type, file, base, typed });
    // A document that was reverted, saved or closed meanwhile has no use for the answer.
    const isWanted = (): boolean => keeper.base === before && !document.isClosed;
    if (merged === undefined) {
      if (isWanted() && document.isDirty) {
        keeper.remember(Buffer.from(base, 'base64'));
      }
      return content;
    }

    const bytes = Buffer.from(merged, 'base64');
    const [sent, wanted] = await Promise.all([toText(typed, document), toText(merged, document)]);
    if (isWanted() && (await apply(document, { asked: text, sent, merged: wanted }))) {
      // The file stays as it was while its merge has to wait for git.
      keeper.move({ content: bytes, covers: onDisk ? [bytes, onDisk] : [bytes] });
      keeper.remember(bytes);
      return bytes;
    }
    if (!isWanted()) {
      return content;
    }
    // The room has recorded this much, and would add it again if it were sent as new.
    keeper.move({ ...before, content: text });
    if (document.version === version) {
      throw new Error('VS Code has refused the edit.');
    }
  }
}

/** Longer texts are not merged by line, and would be slow to send. */
export function fitsMerge(document: vscode.TextDocument): boolean {
  return document.offsetAt(new vscode.Position(document.lineCount, 0)) <= LONGEST_TEXT_BYTES;
}

export async function toBase64(
  content: string | Buffer,
  { encoding }: vscode.TextDocument,
): Promise<string> {
  const bytes =
    typeof content === 'string' ? await vscode.workspace.encode(content, { encoding }) : content;
  return Buffer.from(bytes).toString('base64');
}

async function toText(base64: string, { encoding }: vscode.TextDocument): Promise<string> {
  return vscode.workspace.decode(Buffer.from(base64, 'base64'), { encoding });
}

/** False if typing is in the way. VS Code refuses an edit that a keystroke has overtaken. */
async function apply(document: vscode.TextDocument, texts: Texts): Promise<boolean> {
  for (;;) {
    const { version } = document;
    const edits = editsFor(document, texts);
    if (!edits) {
      return false;
    }
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, edits);
    if (edits.length === 0 || (await vscode.workspace.applyEdit(edit))) {
      return true;
    }
    if (document.version === version || !document.isDirty) {
      return false;
    }
  }
}
