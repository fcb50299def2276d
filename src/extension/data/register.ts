import * as vscode from 'vscode';
import type { LedgerSite } from '../../room/data/stored-ledger';
import { pickOne } from '../pick-one';
import { register } from '../register-command';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

type Action = (room: FolderRoom, site: LedgerSite) => Promise<void>;

export function registerData(rooms: Rooms, shared: Omit<LedgerSite, 'folder'>): vscode.Disposable {
  // Loaded on first use, for the sake of a light activation.
  const actions: Record<string, Action> = {
    showLedger: async (room, site) => (await import('./show-ledger')).showLedger(room, site),
    exportLedger: async (_, site) => (await import('./transfer')).exportLedger(site),
    importLedger: async (room) => (await import('./transfer')).importLedger(room),
  };

  async function perform(action: Action): Promise<void> {
    if (rooms.all.length === 0) {
      throw new Error('Open a folder first: each folder has its own ledger.');
    }
    const room = await pickOne([...rooms.all], 'The ledger of which folder?', ({ folder }) => [
      folder.name,
      folder.uri.fsPath,
    ]);
    if (room) {
      await action(room, { ...shared, folder: room.folder.uri.fsPath });
    }
  }

  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, action]) =>
      register(`quipu.${name}`, () => perform(action)),
    ),
  );
}
