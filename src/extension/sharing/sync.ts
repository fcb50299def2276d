import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { RoomClient } from '../../room/client';
import type { Access } from '../../room/sharing/access';
import type { SharingPreview } from '../../room/sharing/views';
import { syncLabel } from '../../room/sharing/wording';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { whileBusy } from '../while-busy';
import { membersOf, perform, type FolderSharing } from './folder-sharing';

/** Longer than one attempt to connect. */
const PATIENCE_MS = 30_000;

export async function syncNow(room: FolderRoom): Promise<void> {
  const name = membersOf(room).room;
  const failure = await sync(await room.open(), name);
  if (failure === undefined) {
    void vscode.window.showInformationMessage(inertText(`"${name}" is in sync.`));
  } else {
    tellOfFailure(room, `"${name}" is not in sync. ${failure}`).catch(showError);
  }
}

/** Keeps the access, and syncs with it. Answers with why it could not. */
export async function connect(
  { room, accesses }: FolderSharing,
  access: Access,
): Promise<string | undefined> {
  const client = await room.open();
  await accesses.store(room.folder.uri.fsPath, access);
  await client.run({ type: 'loadSharing', access, rejoins: true });
  return sync(client, access.room);
}

/** Rejects if the database cannot be used. */
export async function lookAt(
  client: RoomClient,
  url: string,
  room: string,
): Promise<SharingPreview> {
  const preview = await whileBusy('Counting what would be shared', () =>
    client.run({ type: 'previewSharing', url, room }),
  );
  if (preview.database.state === 'unreachable') {
    throw new Error(`${preview.database.reason} Nothing was sent.`);
  }
  return preview;
}

async function tellOfFailure(room: FolderRoom, text: string): Promise<void> {
  if (await vscode.window.showErrorMessage(inertText(text), 'Change Database URL...')) {
    await perform('changeDatabaseUrl', { room });
  }
}

async function sync(client: RoomClient, name: string): Promise<string | undefined> {
  const title = inertText(`Syncing "${name}"`);
  const options = { location: vscode.ProgressLocation.Notification, title };
  const { isSynced, sharing } = await vscode.window.withProgress(options, (progress) => {
    const watch = reportProgress(client, progress);
    return client.run({ type: 'syncNow', patienceMs: PATIENCE_MS }).finally(() => watch.dispose());
  });
  if (isSynced) {
    return undefined;
  }
  return sharing && 'reason' in sharing ? sharing.reason : 'The database did not answer in time.';
}

function reportProgress(
  client: RoomClient,
  progress: vscode.Progress<{ message: string; increment?: number }>,
): Disposable {
  let shown = 0;
  return client.watchRoom(({ sharing }) => {
    if (sharing) {
      const percent = sharing.state === 'catchingUp' ? (100 * sharing.received) / sharing.total : 0;
      const increment = percent > shown ? percent - shown : undefined;
      shown = Math.max(shown, percent);
      progress.report({ message: syncLabel(sharing), increment });
    }
  });
}
