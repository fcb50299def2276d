import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { RoomClient, RoomOptions } from '../../room/client';
import { roomStorage } from '../../room/home';
import type { News, RoomView } from '../../room/views';
import { folderSettings, type FolderSettings } from './folder-settings';

/** What all the rooms of a window have in common. */
export type RoomSite = Omit<RoomOptions, 'folder' | keyof FolderSettings>;

export type RoomStatus =
  | { state: 'closed' }
  | { state: 'opening' }
  | { state: 'open'; client: RoomClient; view: RoomView }
  | { state: 'unavailable'; cause: string; isHeld: boolean };

const HELD_RETRY_MS = 1500;

/** The room of one workspace folder, which opens when it is first needed. */
export class FolderRoom {
  #status: RoomStatus = { state: 'closed' };
  #opening: Promise<RoomClient> | undefined;
  #watch: vscode.Disposable | undefined;
  #retryTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly site: RoomSite,
    private readonly onChange: () => void,
    private readonly onNews: (news: News) => void,
  ) {}

  get id(): string {
    return this.folder.uri.toString();
  }

  get status(): RoomStatus {
    return this.#status;
  }

  get view(): RoomView | undefined {
    return this.#status.state === 'open' ? this.#status.view : undefined;
  }

  /** Whether Quipu has been used in this folder before. */
  get exists(): boolean {
    const { fsPath } = this.folder.uri;
    return existsSync(fsPath) && existsSync(roomStorage(this.site.home, fsPath));
  }

  get settings(): FolderSettings {
    return folderSettings(this.folder.uri);
  }

  /** Opens the room unless it is open. After a failure, each call tries again. */
  open(): Promise<RoomClient> {
    if (this.#isClosed) {
      return Promise.reject(new Error(`${this.folder.name} is no longer open in this window.`));
    }
    this.#opening ??= this.#open();
    return this.#opening;
  }

  /** For callers that follow `status`, where a failure shows. */
  async tryOpen(): Promise<void> {
    await this.open().catch(() => undefined);
  }

  /** A room reads its settings at each use, but cannot know when their problems have changed. */
  async checkSettings(): Promise<void> {
    if (this.#status.state === 'open') {
      await this.#status.client.run({ type: 'checkSettings' });
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const client = await this.#opening?.catch(() => undefined);
    clearTimeout(this.#retryTimer);
    this.#watch?.dispose();
    await client?.close();
  }

  async #open(): Promise<RoomClient> {
    clearTimeout(this.#retryTimer);
    // A held room is tried again and again, and its explanation must not flicker meanwhile.
    if (this.#status.state !== 'unavailable' || !this.#status.isHeld) {
      this.#setStatus({ state: 'opening' });
    }
    // Loaded here so that a window which never uses Quipu does not pay for it.
    const { LeaseHeldError } = await import('../../ledger/sqlite/lease');
    try {
      const { openRoom } = await import('../../room/room');
      const client = await openRoom({
        ...this.site,
        ...this.settings,
        folder: this.folder.uri.fsPath,
      });
      this.#watch = vscode.Disposable.from(
        client.watchRoom((view) => this.#setStatus({ state: 'open', client, view })),
        client.watchNews(this.onNews),
      );
      return client;
    } catch (error) {
      this.#fail(messageOf(error), error instanceof LeaseHeldError);
      throw error;
    }
  }

  #fail(cause: string, isHeld: boolean): void {
    this.#opening = undefined;
    if (this.#status.state !== 'unavailable' || this.#status.cause !== cause) {
      this.site.log.warn(`Cannot open the room of ${this.folder.uri.fsPath}: ${cause}`);
      this.#setStatus({ state: 'unavailable', cause, isHeld });
    }
    // After a reload, the old extension host may hold the room for a moment longer.
    if (isHeld) {
      this.#retryTimer = setTimeout(() => void this.tryOpen(), HELD_RETRY_MS);
    }
  }

  #setStatus(status: RoomStatus): void {
    this.#status = status;
    this.onChange();
  }
}
