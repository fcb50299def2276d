import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { compare, type Position } from '../../ledger/folds/order';
import { replyTo } from '../../webview/protocol/reply';
import {
  timelineMessageSchema,
  type TimelineHostMessage,
  type TimelineMessage,
} from '../../webview/protocol/timeline';
import { onPageMessage } from '../panel/page';
import type { FolderRoom } from '../rooms/folder-room';
import type { Errand } from './errand';
import { carryOut, type TimelineParts } from './requests';

/** Each time that the page hears of new records, it reads them and what they have changed. */
const GATHER_MS = 200;

/** Answers a timeline's page, and tells it of new records while it is in sight. */
export class TimelinePresenter implements vscode.Disposable {
  readonly #listeners: vscode.Disposable;
  readonly #watches = new Map<FolderRoom, Disposable>();
  /** By room, the earliest change that the page has not heard of. */
  readonly #untold = new Map<string, Position>();
  #presented: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isReady = false;
  #isDisposed = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly parts: TimelineParts,
    private readonly errand: Errand,
  ) {
    this.#listeners = vscode.Disposable.from(
      parts.rooms.onDidChange(() => this.#followRooms()),
      errand.onDidGive(() => this.#showSought()),
      panel.onDidChangeViewState(() => this.#tell()),
      onPageMessage(panel.webview, timelineMessageSchema, (message) => this.#take(message)),
    );
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#listeners.dispose();
    this.#watches.forEach((watch) => watch.dispose());
  }

  async #take(message: TimelineMessage): Promise<void> {
    if (message.type === 'ready') {
      this.#presented = undefined;
      this.#isReady = true;
      this.#followRooms();
      this.#showSought();
      return;
    }
    this.#post(await replyTo(message.id, () => carryOut(this.parts, message.request)));
  }

  #showSought(): void {
    const sought = this.#isReady && this.errand.take();
    if (sought) {
      this.#post({ type: 'show', ...sought });
    }
  }

  #followRooms(): void {
    const { all } = this.parts.rooms;
    for (const [room, watch] of this.#watches) {
      if (!all.includes(room)) {
        watch.dispose();
        this.#watches.delete(room);
      }
    }
    for (const room of all) {
      if (room.status.state === 'open' && !this.#watches.has(room)) {
        const watch = room.status.client.watchRecords((since) => this.#note(room.id, since));
        this.#watches.set(room, watch);
      }
    }
    const rooms = all.map(({ id, folder, status }) => {
      return { id, name: folder.name, isUsed: status.state !== 'closed' };
    });
    if (JSON.stringify(rooms) !== this.#presented) {
      this.#presented = JSON.stringify(rooms);
      this.#post({ type: 'rooms', rooms });
    }
  }

  #note(room: string, since: Position): void {
    const earlier = this.#untold.get(room);
    this.#untold.set(room, earlier && compare(earlier, since) < 0 ? earlier : since);
    this.#timer ??= setTimeout(() => this.#tell(), GATHER_MS);
  }

  #tell(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.panel.visible) {
      this.#untold.forEach((since, room) => this.#post({ type: 'recorded', room, since }));
      this.#untold.clear();
    }
  }

  #post(message: TimelineHostMessage): void {
    if (!this.#isDisposed) {
      void this.panel.webview.postMessage(message);
    }
  }
}
