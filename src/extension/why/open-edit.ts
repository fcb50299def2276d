import type * as vscode from 'vscode';
import { shortHash } from '../../room/story/layout';
import { openDiff } from '../reading/open-diff';
import type { FolderRoom } from '../rooms/folder-room';

/** Shows the file as the edit's author saw it, beside how they left it. */
export async function openEdit(
  room: FolderRoom,
  { path, edit }: { path: string; edit: string },
  extension: vscode.ExtensionContext,
): Promise<void> {
  const client = await room.open();
  const { before, after } = await client.run({ type: 'readEdit', path, edit });
  await openDiff({ path, oldText: before, newText: after }, extension, `edit ${shortHash(edit)}`);
}
