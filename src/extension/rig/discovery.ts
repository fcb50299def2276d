import { watch, type FSWatcher } from 'node:fs';
import type * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { findRigs, isRigName } from '../../knot/format/find-rigs';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { order } from './rigs';

/** Has a room load its rig whenever one appears or goes. The room of any other folder stays shut. */
export class Discovery implements vscode.Disposable {
  readonly #changes = new Emitter<void>();
  readonly #folders = new Map<FolderRoom, { names: string[]; watcher?: FSWatcher }>();
  readonly #listener: Disposable;

  constructor(
    private readonly rooms: Rooms,
    private readonly log: Log,
  ) {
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
    this.#folders.forEach(({ watcher }) => watcher?.close());
  }

  #follow(): void {
    for (const [room, { watcher }] of this.#folders) {
      if (!this.rooms.all.includes(room)) {
        watcher?.close();
        this.#folders.delete(room);
      }
    }
    // Opening a room is a change of its own, so each is asked about only when its turn comes.
    for (const room of this.rooms.all) {
      if (!this.#folders.has(room)) {
        this.#folders.set(room, { names: [], watcher: this.#watch(room) });
        this.#look(room);
      }
    }
    this.#changes.emit();
  }

  /** VS Code's own watcher begins some time after it is made, and would miss what came meanwhile. */
  #watch(room: FolderRoom): FSWatcher | undefined {
    const folder = room.folder.uri.fsPath;
    const warn = (error: unknown): void =>
      this.log.warn(`A new rig in ${folder} will show only after a reload: ${messageOf(error)}`);
    try {
      return watch(folder, (event, name) => {
        if (event === 'rename' && (name === null || isRigName(name))) {
          this.#look(room);
        }
      }).on('error', warn);
    } catch (error) {
      warn(error);
      return undefined;
    }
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
