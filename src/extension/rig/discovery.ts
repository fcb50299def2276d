import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { findRigs } from '../../knot/format/find-rigs';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { order } from './rigs';

/** Has a room load its rig whenever one appears or goes. The room of any other folder stays shut. */
export class Discovery implements vscode.Disposable {
  readonly #changes = new Emitter<void>();
  readonly #folders = new Map<FolderRoom, { names: string[]; watch: vscode.Disposable }>();
  readonly #listener: Disposable;

  constructor(private readonly rooms: Rooms) {
    this.#listener = rooms.onDidChange(() => this.#follow());
    this.#follow();
  }

  /** Known before they have opened, and also if they cannot. */
  get roomsWithRig(): FolderRoom[] {
    return this.rooms.all.filter(
      (room) => room.view?.rig?.active ?? this.#folders.get(room)?.names.length,
    );
  }

  /** Fires with any change of a room, too. */
  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  dispose(): void {
    this.#listener.dispose();
    this.#folders.forEach(({ watch }) => void watch.dispose());
  }

  #follow(): void {
    for (const [room, { watch }] of this.#folders) {
      if (!this.rooms.all.includes(room)) {
        watch.dispose();
        this.#folders.delete(room);
      }
    }
    // Opening a room is a change of its own, so each is asked about only when its turn comes.
    for (const room of this.rooms.all) {
      if (!this.#folders.has(room)) {
        this.#folders.set(room, { names: [], watch: this.#watch(room) });
        this.#look(room);
      }
    }
    this.#changes.emit();
  }

  #watch(room: FolderRoom): vscode.Disposable {
    const pattern = new vscode.RelativePattern(room.folder, '{rig,*-rig}');
    const watcher = vscode.workspace.createFileSystemWatcher(pattern, false, true, false);
    const look = (): void => this.#look(room);
    return vscode.Disposable.from(watcher.onDidCreate(look), watcher.onDidDelete(look), watcher);
  }

  #look(room: FolderRoom): void {
    const known = this.#folders.get(room);
    const names = findRigs(room.folder.uri.fsPath);
    if (known && names.length + known.names.length > 0) {
      known.names = names;
      load(room).catch(showError);
      this.#changes.emit();
    }
  }
}

/** Why a room does not open is said in the view. */
async function load(room: FolderRoom): Promise<void> {
  await room.tryOpen();
  if (room.view) {
    await order(room, { type: 'loadRig' });
  }
}
