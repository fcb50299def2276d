import * as vscode from 'vscode';
import type { Change } from '../../../api/quipu';
import type { Disposable } from '../../common/emitter';
import type { FolderRoom, RoomStatus } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

const QUIET_MS = 100;

interface Followed {
  status: RoomStatus;
  records?: Disposable;
}

/** Says which rooms have changed, and joins what comes in a burst, such as a streamed reply. */
export class RoomChanges implements Disposable {
  /** VS Code's own, which keeps one extension's failing listener from the others. */
  readonly #emitter = new vscode.EventEmitter<Change>();
  readonly event = this.#emitter.event;
  readonly #followed = new Map<FolderRoom, Followed>();
  readonly #changed = new Set<string>();
  readonly #subscription: Disposable;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly rooms: Rooms) {
    this.#subscription = rooms.onDidChange(() => this.#follow());
    this.#follow();
    this.#changed.clear();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#subscription.dispose();
    this.#followed.forEach(({ records }) => records?.dispose());
    this.#emitter.dispose();
  }

  #follow(): void {
    for (const [room, { records }] of this.#followed) {
      if (!this.rooms.all.includes(room)) {
        records?.dispose();
        this.#followed.delete(room);
        this.#note(room);
      }
    }
    for (const room of this.rooms.all) {
      const { status } = room;
      const known = this.#followed.get(room);
      if (status !== known?.status && status.state !== 'closed') {
        const client = status.state === 'open' ? status.client : undefined;
        const records = known?.records ?? client?.watchRecords(() => this.#note(room));
        this.#followed.set(room, { status, records });
        this.#note(room);
      }
    }
  }

  #note({ folder }: FolderRoom): void {
    this.#changed.add(folder.uri.fsPath);
    this.#timer ??= setTimeout(() => {
      const folders = [...this.#changed];
      this.#changed.clear();
      this.#timer = undefined;
      folders.forEach((each) => this.#emitter.fire(Object.freeze({ folder: each })));
    }, QUIET_MS);
  }
}
