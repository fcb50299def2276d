import { pickOne } from '../pick-one';
import type { FolderRoom } from './folder-room';
import type { Rooms } from './rooms';

/** Never guesses from the active editor: what is done to a ledger may be for good. */
export function pickLedger(rooms: Rooms, placeHolder: string): Promise<FolderRoom | undefined> {
  if (rooms.all.length === 0) {
    throw new Error('Open a folder first: each folder has its own ledger.');
  }
  return pickOne([...rooms.all], placeHolder, ({ folder }) => [folder.name, folder.uri.fsPath]);
}
