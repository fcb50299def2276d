import * as vscode from 'vscode';
import type { LedgerSite } from '../../room/data/stored-ledger';
import { register } from '../register-command';
import { pickLedger } from '../rooms/choose-room';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { offerFormerRooms } from './former-room';

type Action = (room: FolderRoom, site: LedgerSite) => Promise<void>;

export function registerData(
  rooms: Rooms,
  shared: Omit<LedgerSite, 'folder'>,
  state: vscode.Memento,
): vscode.Disposable {
  // Loaded on first use, for the sake of a light activation.
  const actions: Record<string, Action> = {
    showLedger: async (room, site) => (await import('./show-ledger')).showLedger(room, site),
    exportLedger: async (_, site) => (await import('./transfer')).exportLedger(site),
    importLedger: async (room) => (await import('./transfer')).importLedger(room),
  };

  async function perform(action: Action): Promise<void> {
    const room = await pickLedger(rooms, 'The ledger of which folder?');
    if (room) {
      await action(room, { ...shared, folder: room.folder.uri.fsPath });
    }
  }

  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, action]) =>
      register(`quipu.${name}`, () => perform(action)),
    ),
    register('quipu.manageRooms', async () =>
      (await import('./manage-rooms')).manageRooms(rooms, shared),
    ),
    offerFormerRooms(rooms, shared, state),
  );
}
