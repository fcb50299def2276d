import { posix } from 'node:path';
import * as vscode from 'vscode';
import { DELETES_THE_LINES } from '../../webview/shared/conflict-words';
import { visibleText } from '../../webview/shared/visible-text';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';
import type { FolderRoom } from '../rooms/folder-room';
import { fileNameOf, readDrafts, type WholeDraft } from './actions';
import { findConflict, type OpenConflict } from './open-conflict';
import { Resolutions, SCHEME, tabsOf, type Resolution } from './resolution';

/** Opens an editor on the lines in conflict, with the drafts beside it. Saving it resolves. */
export async function writeResolution(
  open: OpenConflict,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const { room } = open;
  const { id, path, line } = open.conflict;
  const drafts = await readDrafts(open);
  const texts = drafts.filter(({ isText }) => isText);
  const start = texts.find(({ isShown }) => isShown) ?? texts[0];
  if (!start) {
    throw new Error(`${path} is not text, so take one of its drafts.`);
  }

  const name = fileNameOf(open);
  const sheet = readOnlyDocument(
    `Drafts of ${name}.txt`,
    drafts.map(sectionOf).join('\n'),
    extension,
  );
  await editResolution(room, { path, line, conflict: id, text: start.text }, sheet, extension);
}

/** Opens the editor, with `sheet` beside it. A text that was begun earlier stays. */
export async function editResolution(
  room: FolderRoom,
  start: Omit<Resolution, 'room' | 'changedAt' | 'drafts'>,
  sheet: vscode.Uri,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const id = start.conflict;
  const resolutions = new Resolutions(extension.workspaceState);
  await forgetAbandoned(resolutions, room);
  const { text = start.text, changedAt = Date.now() } = resolutions.get(id) ?? {};
  await resolutions.keep({ ...start, room: room.id, text, changedAt, drafts: sheet.toString() });

  // The file's own name gives the editor its language.
  const name = visibleText(posix.basename(start.path));
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Resolution/${name}`, query: id });
  await vscode.window.showTextDocument(uri, { viewColumn: columnForReading(), preview: false });
  const beside = { viewColumn: vscode.ViewColumn.Beside, preview: false, preserveFocus: true };
  await vscode.window.showTextDocument(sheet, beside);
}

function sectionOf({ name, isShown, text }: WholeDraft): string {
  const heading = `── ${name}${isShown ? ', in the file for now' : ''} ──`;
  return `${heading}\n${text === '' ? `(${DELETES_THE_LINES})` : text.replace(/\r?\n$/, '')}\n`;
}

/** Those that have neither a conflict nor an editor any more. */
async function forgetAbandoned(resolutions: Resolutions, room: FolderRoom): Promise<void> {
  for (const each of resolutions.all.filter((resolution) => resolution.room === room.id)) {
    const mayBeOpen = each.isShared
      ? room.view?.offers?.conflicts !== 0
      : findConflict(room, each.conflict) !== undefined;
    if (!mayBeOpen && tabsOf(each).length === 0) {
      await resolutions.forget(each);
    }
  }
}
