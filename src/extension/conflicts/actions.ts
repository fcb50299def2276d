import path from 'node:path';
import * as vscode from 'vscode';
import type { CommandOf, Result } from '../../room/commands';
import { writersOf } from '../../webview/shared/conflict-words';
import { visibleText } from '../../webview/shared/visible-text';
import { inertText } from '../notification-text';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';
import type { FolderRoom } from '../rooms/folder-room';
import type { OpenConflict } from './open-conflict';

export type WholeDraft = Result<'readConflict'>['drafts'][number] & {
  isShown: boolean;
  /** Such as `A (Ada)`. */
  name: string;
};

/** Tells the owner if the file has to wait for the result. */
export async function resolve(
  room: FolderRoom,
  command: Omit<CommandOf<'resolveConflict'>, 'type'>,
): Promise<void> {
  const client = await room.open();
  const { delay } = await client.run({ type: 'resolveConflict', ...command });
  if (delay !== undefined) {
    const text = `Your resolution is recorded, but ${command.path} cannot be written yet. ${delay}`;
    void vscode.window.showWarningMessage(inertText(text));
  }
}

export function takeDraft({ room, conflict }: OpenConflict, draft: string): Promise<void> {
  return resolve(room, { path: conflict.path, conflict: conflict.id, choice: { draft } });
}

/** The view has only both ends of a long draft. */
export async function readDrafts({ room, conflict }: OpenConflict): Promise<WholeDraft[]> {
  const client = await room.open();
  const { id, path } = conflict;
  const { drafts } = await client.run({ type: 'readConflict', path, conflict: id });
  return drafts.flatMap((draft, index) => {
    const view = conflict.drafts[index];
    return view
      ? { ...draft, isShown: view.isShown, name: `${view.letter} (${writersOf(view)})` }
      : [];
  });
}

/** Shows the whole file as it is for now, beside what it would be with another draft. */
export async function compareDraft(
  open: OpenConflict,
  letter: string,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const drafts = await readDrafts(open);
  const other = drafts.find((draft) => draft.letter === letter);
  const rest = drafts.filter((draft) => draft !== other);
  const shown = rest.find(({ isShown }) => isShown) ?? rest[0];
  if (!shown || !other) {
    throw new Error(`This conflict has no draft ${letter}.`);
  }
  const name = fileNameOf(open);
  const line = open.conflict.line - 1;
  await vscode.commands.executeCommand(
    'vscode.diff',
    readOnlyDocument(name, shown.wholeText, extension),
    readOnlyDocument(name, other.wholeText, extension),
    `${name}: ${shown.name} ↔ ${other.name}`,
    { viewColumn: columnForReading(), selection: new vscode.Range(line, 0, line, 0) },
  );
}

export function fileNameOf({ conflict }: OpenConflict): string {
  return visibleText(path.posix.basename(conflict.path));
}
