import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { deferred, type Deferred } from '../../common/deferred';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import type { RoomClient } from '../../room/client';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { isUnsaved } from '../unsaved';
import { BaseKeeper } from './base';
import { backdate } from './disk';
import { exchange, fitsMerge, toBase64 } from './exchange';
import { roomAround } from '../rooms/room-around';

/** VS Code waits 1.5 seconds for a listener, and bans one that overruns a few times. */
const SAVE_PATIENCE_MS = 1200;
/** No event tells of a save that has failed or was cancelled. */
const LONGEST_SAVE_MS = 5000;

export interface TypingServices {
  rooms: Rooms;
  state: vscode.Memento;
  log: Log;
}

/** One document's dealings with the room of its file, which happen one at a time. */
export class Typing {
  readonly #keeper: BaseKeeper;
  readonly #tasks = new Serial();
  #isMergeQueued = false;
  /** The end of the save that is under way. */
  #saving: Deferred<void> | undefined;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly services: TypingServices,
  ) {
    this.#keeper = new BaseKeeper(document, services.state);
    if (document.isDirty) {
      this.merge();
    }
  }

  follow(event: vscode.TextDocumentChangeEvent): void {
    if (this.#keeper.follow(event) === 'dirtied') {
      // The file may have changed too lately for VS Code to have loaded it again.
      this.merge();
    }
  }

  /** Gives a dirty document what others have done to its file. */
  merge(room?: FolderRoom): void {
    const client = this.#clientOf(room);
    if (client && !this.#isMergeQueued) {
      this.#isMergeQueued = true;
      this.#enqueue(async () => {
        this.#isMergeQueued = false;
        if (isUnsaved(this.document) && this.#keeper.base.content !== undefined) {
          await exchange(client, 'mergeTyping', this.document, this.#keeper);
        }
      });
    }
  }

  willSave(event: vscode.TextDocumentWillSaveEvent): void {
    this.#saving?.resolve();
    const client = this.#clientOf();
    if (!client) {
      return;
    }
    this.#saving = deferred();
    const begun: Deferred<void> = deferred();
    const ready = Promise.race([begun.promise, sleep(SAVE_PATIENCE_MS)]).then(() =>
      backdate(this.document.fileName, this.#keeper.base.covers),
    );
    event.waitUntil(ready);

    const ended = Promise.race([this.#saving.promise, sleep(LONGEST_SAVE_MS)]);
    void Promise.all([ready, ended]).then(([restore]) => restore());
    // One task, because a merge in the middle would take the save for someone else's edit.
    this.#enqueue(async () => {
      const { document } = this;
      const base = await exchange(client, 'beginSave', document, this.#keeper).finally(
        begun.resolve,
      );
      await ended;
      // Also after a save that did not happen, whose claim would hold up agents and merges.
      const file = document.fileName;
      await client.run({ type: 'endSave', file, base: await toBase64(base, document) });
    });
  }

  didSave(): void {
    if (this.#saving) {
      this.#keeper.noteSave();
      this.#saving.resolve();
      this.#saving = undefined;
    }
  }

  #clientOf(
    room = roomAround(this.services.rooms, this.document.fileName),
  ): RoomClient | undefined {
    return room?.status.state === 'open' && fitsMerge(this.document)
      ? room.status.client
      : undefined;
  }

  /** A failure costs no text, since VS Code then asks before it saves over the file. */
  #enqueue(task: () => Promise<void>): void {
    this.#tasks.run(task).catch((error: unknown) => {
      const { fileName } = this.document;
      this.services.log.warn(`Cannot merge the typing in ${fileName}: ${messageOf(error)}`);
    });
  }
}
