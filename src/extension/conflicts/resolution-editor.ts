import * as vscode from 'vscode';
import { DELETES_THE_LINES } from '../../webview/shared/conflict-words';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';
import { fileNameOf, readDrafts, type WholeDraft } from './actions';
import { findConflict, type OpenConflict } from './open-conflict';
import { Resolutions, SCHEME, tabsOf } from './resolution';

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
  const resolutions = new Resolutions(extension.workspaceState);
  await forgetAbandoned(resolutions, open);
  const { text = start.text, changedAt = Date.now() } = resolutions.get(id) ?? {};
  await resolutions.keep({
    room: room.id,
    path,
    line,
    conflict: id,
    text,
    changedAt,
    drafts: sheet.toString(),
  });

  // The file's own name gives the editor its language.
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
async function forgetAbandoned(resolutions: Resolutions, { room }: OpenConflict): Promise<void> {
  for (const each of resolutions.all.filter((resolution) => resolution.room === room.id)) {
    if (!findConflict(room, each.conflict) && tabsOf(each).length === 0) {
      await resolutions.forget(each);
    }
  }
}
