import * as vscode from 'vscode';
import type { Log } from '../../common/log';
import { setContext } from '../context-keys';
import { pickOne } from '../pick-one';
import { register } from '../register-command';
import { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import type { Accesses } from './accesses';
import { sharingCommandsFor, type SharingCommand } from './applies';
import type { FolderSharing, Target } from './folder-sharing';
import { lendAccesses } from './lend';
import { notifyOfSharing } from './notices';
import { standingOf } from './standing';
import { showStatusItem } from './status-item';
import { Warnings } from './warnings';

type Action = (sharing: FolderSharing) => Promise<void>;

// Loaded on first use, for the sake of a light activation.
const ACTIONS: Record<SharingCommand, Action> = {
  shareRoom: async (sharing) => (await import('./share')).shareRoom(sharing),
  showSharingStatus: async (sharing) => (await import('./status-menu')).showStatus(sharing),
  syncNow: async ({ room }) => (await import('./sync')).syncNow(room),
  changeDatabaseUrl: async (sharing) => (await import('./change-url')).changeUrl(sharing),
  stopSharing: async (sharing) => (await import('./stop')).stopSharing(sharing),
  showMembers: async (sharing) => (await import('./roster')).showMembers(sharing),
  admitMember: async (sharing) => (await import('./admit')).admitMember(sharing),
  changeMember: async (sharing) => (await import('./change-member')).changeMember(sharing),
  removeMember: async (sharing) => (await import('./change-member')).removeMember(sharing),
  showSharingReport: async (sharing) => (await import('./show-report')).showReport(sharing),
  dismissSharingWarnings: ({ room, warnings }) => warnings.dismiss(room),
};

interface SharingParts {
  rooms: Rooms;
  accesses: Accesses;
  extension: vscode.ExtensionContext;
  /** `QUIPU_HOME`. */
  home: string;
  log: Log;
}

export function registerSharing(parts: SharingParts): vscode.Disposable {
  const { rooms, accesses, extension, home, log } = parts;
  const warnings = new Warnings(extension.workspaceState);
  const commandsFor = (room: FolderRoom): SharingCommand[] =>
    sharingCommandsFor(room.view, warnings.count(room));

  async function pickRoom(name: SharingCommand): Promise<FolderRoom | undefined> {
    if (rooms.all.length === 0) {
      throw new Error('Open a folder first: each folder’s room is shared on its own.');
    }
    await rooms.opened();
    const fitting = rooms.all.filter((room) => commandsFor(room).includes(name));
    const among = fitting.length > 0 ? fitting : [...rooms.all];
    return pickOne(among, 'The room of which folder?', (room) => {
      const { name, uri } = room.folder;
      const standing = standingOf(room.view, warnings.count(room));
      return [name, standing ? `${standing.room}: ${standing.summary}` : uri.fsPath];
    });
  }

  async function run(name: SharingCommand, target: Partial<Target> | undefined): Promise<void> {
    const room = target?.room instanceof FolderRoom ? target.room : await pickRoom(name);
    if (room) {
      await ACTIONS[name]({ room, peer: target?.peer, accesses, warnings, extension });
    }
  }

  function offerCommands(): void {
    setContext('quipu.sharing', rooms.all.flatMap(commandsFor).join(' '));
  }

  offerCommands();
  return vscode.Disposable.from(
    ...(Object.keys(ACTIONS) as SharingCommand[]).map((name) =>
      register(`quipu.${name}`, (target?: Partial<Target>) => run(name, target)),
    ),
    register('quipu.copyFingerprint', async () =>
      (await import('./copy-fingerprint')).copyOwnFingerprint(home),
    ),
    rooms.onDidChange(offerCommands),
    warnings.onDidDismiss(offerCommands),
    lendAccesses(rooms, accesses, log),
    notifyOfSharing(rooms, warnings, extension.workspaceState),
    showStatusItem(rooms, warnings),
  );
}
