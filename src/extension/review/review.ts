import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Disposable } from '../../common/emitter';
import { Serial } from '../../common/serial';
import type { Subject } from '../../room/review/commands';
import type { ChangeList, FileChanges, ListedFile } from '../../room/review/views';
import type { FolderRoom } from '../rooms/folder-room';

/** Reading a file folds its history, so those further down wait until they are asked for. */
const FILES_READ_AT_ONCE = 30;

/** Names a review in this window. Plain data, so that it can be passed to a command. */
export interface ReviewAddress {
  /** The URI of the workspace folder. */
  room: string;
  subject: Subject;
}

/** What one subject has changed, as the room last told it. */
export class Review {
  list: ChangeList = { author: '', files: [] };
  readonly #changes = new Map<string, FileChanges>();
  readonly #changed = new Emitter<void>();
  readonly #tasks = new Serial();
  /** The files to read again in the refresh that is waiting to begin. */
  #stale: Set<string> | undefined;

  constructor(
    readonly room: FolderRoom,
    readonly subject: Subject,
  ) {}

  get address(): ReviewAddress {
    return { room: this.room.id, subject: this.subject };
  }

  isAt({ room, subject }: ReviewAddress): boolean {
    return isDeepStrictEqual(this.address, { room, subject });
  }

  listed(path: string): ListedFile | undefined {
    return this.list.files.find((file) => file.path === path);
  }

  /** Undefined until the file has been read. */
  changesOf(path: string): FileChanges | undefined {
    return this.#changes.get(path);
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  read(path: string): Promise<FileChanges | undefined> {
    return this.#tasks.run(async () => {
      if (!this.#changes.has(path) && this.listed(path)) {
        await this.#fetch([path]);
      }
      return this.#changes.get(path);
    });
  }

  /** Lists the files again, and reads these again. Calls that come in a burst are joined. */
  refresh(files = this.list.files.map(({ file }) => file)): Promise<void> {
    if (this.#stale) {
      files.forEach((file) => this.#stale?.add(file));
      return this.#tasks.drained();
    }
    const stale = new Set(files);
    this.#stale = stale;
    return this.#tasks.run(async () => {
      this.#stale = undefined;
      const client = await this.room.open();
      const list = await client.run({ type: 'listChanges', subject: this.subject });
      const due = list.files.filter(({ path, file }, index) =>
        this.#changes.has(path) ? stale.has(file) : index < FILES_READ_AT_ONCE,
      );
      if (due.length > 0 || !isDeepStrictEqual(list, this.list)) {
        await this.#fetch(
          due.map(({ path }) => path),
          list,
        );
      }
    });
  }

  async #fetch(paths: string[], list = this.list): Promise<void> {
    const client = await this.room.open();
    const { files } = await client.run({ type: 'readChanges', subject: this.subject, paths });
    this.list = list;
    files.forEach((changes) => this.#changes.set(changes.path, changes));
    [...this.#changes.keys()]
      .filter((path) => !this.listed(path))
      .forEach((path) => this.#changes.delete(path));
    this.#changed.emit();
  }
}
