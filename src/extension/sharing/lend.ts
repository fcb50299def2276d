import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { ROOM_SETTING } from '../../room/sharing/setting-names';
import { onDidChangeSetting } from '../libraries/user-setting';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import type { Accesses } from './accesses';

/**
 * The holder syncs a room, and may be `quipu serve` or a window with other secrets. When it does
 * not sync for want of the URL, this window gives it its own.
 */
export function lendAccesses(rooms: Rooms, accesses: Accesses, log: Log): vscode.Disposable {
  let tried: FolderRoom[] = [];

  async function lend(room: FolderRoom): Promise<void> {
    const access = await accesses.of(room.folder.uri.fsPath, room.view?.members?.room);
    if (access) {
      await (await room.open()).run({ type: 'loadSharing', access });
    }
  }

  function follow(): void {
    const lacking = rooms.all.filter(({ view }) => view?.members && view.sharing?.state === 'off');
    for (const room of lacking.filter((each) => !tried.includes(each))) {
      lend(room).catch((error: unknown) => {
        log.warn(`Cannot resume sharing ${room.folder.name}: ${messageOf(error)}`);
      });
    }
    tried = lacking;
  }

  return vscode.Disposable.from(
    rooms.onDidChange(follow),
    onDidChangeSetting(ROOM_SETTING, () => {
      tried = [];
      follow();
    }),
  );
}
