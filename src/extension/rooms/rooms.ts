import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { News } from '../../room/views';
import { FolderRoom, type RoomSite } from './folder-room';
import type { Visit } from './visit';

export interface RoomNews {
  room: FolderRoom;
  news: News;
}

/** One room for each folder of the workspace, as folders come and go. */
export class Rooms {
  readonly #changes = new Emitter<void>();
  readonly #news = new Emitter<RoomNews>();
  readonly #closing = new Set<Promise<void>>();
  readonly #withheld = new Set<string>();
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

  onNews(listener: (news: RoomNews) => void): Disposable {
    return this.#news.on(listener);
  }

  /** Resolves when no room is still opening. */
  async opened(): Promise<void> {
    const opening = this.#rooms.filter((room) => room.status.state === 'opening');
    await Promise.all(opening.map((room) => room.tryOpen()));
  }

  /** Lends the room of any folder, in this workspace or not, for the length of one task. */
  async visit<Value>(folder: string, task: Visit<Value>): Promise<Value> {
    const own = this.get(vscode.Uri.file(folder).toString());
    if (own) {
      return task(await own.open(), { isHeld: true });
    }
    const { visitRoom } = await import('./visit');
    return visitRoom(this.site, folder, task);
  }

  /** Closes a room for a task on its storage. The folder then starts afresh, as if it were added. */
  async withClosed<Value>(room: FolderRoom, task: () => Promise<Value>): Promise<Value> {
    this.#withheld.add(room.id);
    this.#follow();
    try {
      await Promise.all(this.#closing);
      return await task();
    } finally {
      this.#withheld.delete(room.id);
      this.#follow();
    }
  }

  async close(): Promise<void> {
    this.#listeners.dispose();
    this.#rooms.forEach((room) => this.#retire(room));
    await Promise.all(this.#closing);
  }

  #follow(): void {
    const before = this.#rooms;
    this.#rooms = (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file' && !this.#withheld.has(uri.toString()))
      .map((folder) => this.get(folder.uri.toString()) ?? this.#roomFor(folder));

    for (const room of before.filter((each) => !this.#rooms.includes(each))) {
      this.#retire(room);
    }
    for (const room of this.#rooms.filter((each) => !before.includes(each))) {
      room.openOnceUsed();
    }
    this.#changes.emit();
  }

  #roomFor(folder: vscode.WorkspaceFolder): FolderRoom {
    const room: FolderRoom = new FolderRoom(
      folder,
      this.site,
      () => this.#changes.emit(),
      (news) => this.#news.emit({ room, news }),
    );
    return room;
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
