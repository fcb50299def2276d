import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { FolderRoom, type RoomSite } from './folder-room';

/** One room for each folder of the workspace, as folders come and go. */
export class Rooms {
  readonly #changes = new Emitter<void>();
  readonly #closing = new Set<Promise<void>>();
  readonly #listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.#follow()),
    vscode.workspace.onDidChangeConfiguration(() => this.#checkSettings()),
  );
  #rooms: FolderRoom[] = [];

  constructor(private readonly site: RoomSite) {
    this.#follow();
  }

  get all(): readonly FolderRoom[] {
    return this.#rooms;
  }

  get(id: string): FolderRoom | undefined {
    return this.#rooms.find((room) => room.id === id);
  }

  /** Fires when the set of rooms changes, or the status of one. */
  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  async close(): Promise<void> {
    this.#listeners.dispose();
    this.#rooms.forEach((room) => this.#retire(room));
    await Promise.all(this.#closing);
  }

  #follow(): void {
    const before = this.#rooms;
    this.#rooms = (vscode.workspace.workspaceFolders ?? [])
      .filter((folder) => folder.uri.scheme === 'file')
      .map(
        (folder) =>
          this.get(folder.uri.toString()) ??
          new FolderRoom(folder, this.site, () => this.#changes.emit()),
      );

    for (const room of before.filter((each) => !this.#rooms.includes(each))) {
      this.#retire(room);
    }
    // A room that was used before may have open requests, and processes left by a crash.
    for (const room of this.#rooms.filter((each) => !before.includes(each) && each.exists)) {
      void room.tryOpen();
    }
    this.#changes.emit();
  }

  /** On any change, since the merged value that VS Code compares can hide one to a part of it. */
  #checkSettings(): void {
    for (const room of this.#rooms) {
      room.checkSettings().catch((error: unknown) => {
        this.site.log.warn(`Cannot check the settings of ${room.folder.name}: ${messageOf(error)}`);
      });
    }
  }

  #retire(room: FolderRoom): void {
    const closing = room
      .close()
      .catch((error: unknown) => {
        this.site.log.warn(`Cannot close the room of ${room.folder.name}: ${messageOf(error)}`);
      })
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}
