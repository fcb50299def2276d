import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { RoomClient } from '../../room/client';
import { roomStorage } from '../../room/home';
import { HolderError } from '../../room/remote/holder-error';
import { loadRoom } from '../../room/remote/load-room';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { HoldingOptions } from '../../room/open-room';
import type { Access } from '../../room/sharing/access';
import type { News, RoomView } from '../../room/views';
import { folderSettings, type FolderSettings } from './folder-settings';

/** What all the rooms of a window have in common. */
export interface RoomSite extends Omit<HoldingOptions, 'folder' | 'access' | keyof FolderSettings> {
  accessOf: (folder: string, joined: string | undefined) => Promise<Access | undefined>;
  /** Loads what the window needs only once it has a room. */
  prepare: () => Promise<void>;
}

export type RoomStatus =
  | { state: 'closed' }
  | { state: 'opening' }
  | { state: 'open'; client: RoomClient; view: RoomView }
  | { state: 'unavailable'; cause: string };

const RETRY_MS = 1500;
const LOOKOUT_MS = 500;

/** The room of one workspace folder, which opens when it is first needed, here or elsewhere. */
export class FolderRoom {
  #status: RoomStatus = { state: 'closed' };
  #opening: Promise<SharedRoom> | undefined;
  #watch: vscode.Disposable | undefined;
  #retryTimer: NodeJS.Timeout | undefined;
  #lookout: NodeJS.Timeout | undefined;
  readonly #closing = new AbortController();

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
  open(): Promise<SharedRoom> {
    if (this.#closing.signal.aborted) {
      return Promise.reject(this.#closing.signal.reason as Error);
    }
    this.#opening ??= this.#open();
    return this.#opening;
  }

  /**
   * A room that was used before may have open requests, and processes left by a crash. One that
   * another process uses for the first time should show here too.
   */
  openOnceUsed(): void {
    const { fsPath } = this.folder.uri;
    if (this.exists) {
      void this.tryOpen();
    } else if (existsSync(fsPath)) {
      const storage = roomStorage(this.site.home, fsPath);
      this.#lookout = setInterval(() => existsSync(storage) && void this.tryOpen(), LOOKOUT_MS);
    }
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
    this.#closing.abort(new Error(`${this.folder.name} is no longer open in this window.`));
    clearInterval(this.#lookout);
    const client = await this.#opening?.catch(() => undefined);
    clearTimeout(this.#retryTimer);
    this.#watch?.dispose();
    await client?.close();
  }

  async #open(): Promise<SharedRoom> {
    clearInterval(this.#lookout);
    clearTimeout(this.#retryTimer);
    // A room that is tried again and again keeps its explanation, which must not flicker.
    if (!this.#retryTimer) {
      this.#setStatus({ state: 'opening' });
    }
    this.#retryTimer = undefined;
    try {
      // Loaded here so that a window which never uses Quipu does not pay for it.
      const { joinRoom } = await loadRoom();
      await this.site.prepare();
      const folder = this.folder.uri.fsPath;
      const access: HoldingOptions['access'] = (joined) => this.site.accessOf(folder, joined);
      const options = { ...this.site, ...this.settings, folder, access };
      const client = await joinRoom(options, 'window', { signal: this.#closing.signal });
      this.#watch = vscode.Disposable.from(
        client.watchRoom((view) => this.#setStatus({ state: 'open', client, view })),
        client.watchNews(this.onNews),
      );
      return client;
    } catch (error) {
      this.#fail(messageOf(error), error instanceof HolderError);
      throw error;
    }
  }

  #fail(cause: string, mayPass: boolean): void {
    this.#opening = undefined;
    if (this.#status.state !== 'unavailable' || this.#status.cause !== cause) {
      this.site.log.warn(`Cannot open the room of ${this.folder.uri.fsPath}: ${cause}`);
      this.#setStatus({ state: 'unavailable', cause });
    }
    // After an update, the old extension host may hold the room for a moment longer.
    if (mayPass) {
      this.#retryTimer = setTimeout(() => void this.tryOpen(), RETRY_MS);
    }
  }

  #setStatus(status: RoomStatus): void {
    this.#status = status;
    this.onChange();
  }
}
