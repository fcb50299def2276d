import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { sizeOf, type LedgerSite } from '../../room/data/stored-ledger';
import { describeSize } from '../../room/data/wording';
import { listRooms, type StoredRoom } from '../../room/stored/list';
import { STATE_WORDS } from '../../room/stored/wording';
import { describeTime } from '../../webview/shared/time-words';
import { offer } from '../choices';
import { dotted } from '../dotted';
import { pickText } from '../pick-text';
import type { Rooms } from '../rooms/rooms';
import { StoredRooms } from './stored-rooms';

interface RoomItem extends vscode.QuickPickItem {
  room: StoredRoom;
  bytes: number;
}

/** Lists every room of the home with its size, and offers what can be done with one. */
export async function manageRooms(rooms: Rooms, site: Omit<LedgerSite, 'folder'>): Promise<void> {
  const items = await Promise.all(listRooms(site.home).map(itemOf));
  if (items.length === 0) {
    void vscode.window.showInformationMessage('Quipu has not been used in any folder yet.');
    return;
  }
  const size = describeSize(items.reduce((sum, { bytes }) => sum + bytes, 0));
  const picked = await vscode.window.showQuickPick(items, {
    title: `${counted(items.length, 'room')} in ${site.home}: ${size}`,
    placeHolder: 'Choose a room to use for this folder, or to delete',
    matchOnDetail: true,
  });
  if (picked) {
    await chooseAction(rooms, new StoredRooms(rooms, site), picked);
  }
}

async function chooseAction(
  rooms: Rooms,
  stored: StoredRooms,
  { room, detail }: RoomItem,
): Promise<void> {
  const adoptions = rooms.all
    .filter((each) => each !== stored.userOf(room))
    .map((target) => ({
      label: `$(arrow-right) Use for ${pickText(target.folder.name)}...`,
      description: 'If that is the same project, moved or renamed',
      run: () => stored.adopt(room, target),
    }));
  const deletion = {
    label: '$(trash) Delete Room...',
    description: 'With its whole ledger',
    run: () => stored.delete(room),
  };
  const options = { title: detail, placeHolder: 'What to do with its room' };
  await offer([...adoptions, deletion], options);
}

async function itemOf(room: StoredRoom): Promise<RoomItem> {
  const { name, folder, state, time, storage } = room;
  const bytes = await sizeOf(storage);
  const facts = [
    STATE_WORDS[state],
    describeSize(bytes),
    time > 0 && `opened ${describeTime(time)}`,
  ];
  return {
    label: pickText(folder === undefined ? name : path.basename(folder)),
    description: dotted(...facts),
    detail: pickText(folder ?? storage),
    room,
    bytes,
  };
}
