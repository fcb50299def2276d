import * as vscode from 'vscode';
import type { LedgerSite } from '../../room/data/stored-ledger';
import { findFormerRoom } from '../../room/stored/list';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

const USE = 'Use Its Room...';
const DECLINE = 'No';
const DECLINED = 'quipu.declinedRooms';

/** Asks about each folder of the window that has no room, and seems to have had one elsewhere. */
export function offerFormerRooms(
  rooms: Rooms,
  site: Omit<LedgerSite, 'folder'>,
  state: vscode.Memento,
): vscode.Disposable {
  const considered = new Set<string>();
  const declined = (): string[] => state.get(DECLINED, []);

  async function offer({ id, folder }: FolderRoom): Promise<void> {
    const former = findFormerRoom(site.home, folder.uri.fsPath);
    if (!former || declined().includes(former.name)) {
      return;
    }
    const text = `Was “${folder.name}” at ${former.folder} before? Quipu still has that folder’s agents and conversations.`;
    const answer = await vscode.window.showInformationMessage(inertText(text), USE, DECLINE);
    const target = rooms.get(id);
    if (answer === DECLINE) {
      await state.update(DECLINED, [...declined(), former.name]);
    } else if (answer === USE && target) {
      const { StoredRooms } = await import('./stored-rooms');
      await new StoredRooms(rooms, site).adopt(former, target);
    }
  }

  function review(): void {
    for (const room of rooms.all.filter(({ id }) => !considered.has(id))) {
      considered.add(room.id);
      offer(room).catch(showError);
    }
  }

  // Not during the activation, since it reads a file for each room of the home.
  const timer = setTimeout(review);
  return vscode.Disposable.from(rooms.onDidChange(review), { dispose: () => clearTimeout(timer) });
}
