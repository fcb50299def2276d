import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { isNumber } from '../checks';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { knotsWatching, order, pathInRoom, rigsIn } from './rigs';

const RENEW_MS = 1000;
/** With `RENEW_MS`, the longest that a room defers a strand for. */
const LONGEST_PAUSE_MS = 59_000;
const USUAL_PAUSE_SECONDS = 5;
const USUAL_DELAY_MS = 1000;

/** A stretch of typing in one strand. */
interface Stretch {
  strands: { room: FolderRoom; file: string }[];
  renewedAt: number;
  pauseTimer?: NodeJS.Timeout;
  isSavedByHand?: boolean;
}

/**
 * Keeps the runs of a strand waiting while auto-save writes it in mid-sentence. Each wait ends by
 * itself in the room, so a window that dies holds nothing up.
 */
export class AutoSaveGuard implements vscode.Disposable {
  readonly #stretches = new Map<vscode.TextDocument, Stretch>();
  readonly #listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.#onChange(document)),
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      const stretch = this.#stretches.get(document);
      if (stretch) {
        stretch.isSavedByHand = reason === vscode.TextDocumentSaveReason.Manual;
      }
    }),
    vscode.workspace.onDidSaveTextDocument(() => this.#review()),
    vscode.window.onDidChangeActiveTextEditor(() => this.#review()),
    vscode.window.onDidChangeWindowState(() => this.#review()),
  );

  constructor(
    private readonly rooms: Rooms,
    private readonly log: Log,
  ) {}

  dispose(): void {
    this.#listeners.dispose();
    this.#stretches.forEach(({ pauseTimer }) => clearTimeout(pauseTimer));
  }

  #onChange(document: vscode.TextDocument): void {
    if (!document.isDirty || document.uri.scheme !== 'file') {
      this.#review();
      return;
    }
    const stretch = this.#stretches.get(document) ?? this.#begin(document);
    const pauseMs = stretch ? pauseMsFor(document) : 0;
    if (!stretch || pauseMs === 0) {
      return;
    }
    this.#stretches.set(document, stretch);
    clearTimeout(stretch.pauseTimer);
    stretch.pauseTimer = setTimeout(() => this.#end(document, stretch), pauseMs);
    if (performance.now() - stretch.renewedAt >= RENEW_MS) {
      stretch.renewedAt = performance.now();
      this.#defer(stretch, pauseMs + RENEW_MS);
    }
  }

  #begin({ uri }: vscode.TextDocument): Stretch | undefined {
    const strands = rigsIn(this.rooms).flatMap(({ room, rig }) => {
      const file = pathInRoom(room, uri);
      return rig.isEnabled && knotsWatching(rig, file).length > 0 ? { room, file } : [];
    });
    return strands.length > 0 ? { strands, renewedAt: -Infinity } : undefined;
  }

  /** One that the user has left still waits for its last words to be saved, or it would run twice. */
  #review(): void {
    const { activeTextEditor, state } = vscode.window;
    for (const [document, stretch] of this.#stretches) {
      const isLeft = !state.focused || activeTextEditor?.document !== document;
      if ((isLeft || stretch.isSavedByHand) && !document.isDirty) {
        this.#end(document, stretch);
      }
    }
  }

  #end(document: vscode.TextDocument, stretch: Stretch): void {
    clearTimeout(stretch.pauseTimer);
    this.#stretches.delete(document);
    this.#defer(stretch, 0);
  }

  #defer({ strands }: Stretch, ms: number): void {
    for (const { room, file } of strands) {
      order(room, { type: 'deferStrand', file, ms }).catch((error: unknown) => {
        this.log.warn(`Cannot keep the runs of ${file} waiting: ${messageOf(error)}`);
      });
    }
  }
}

/** Zero if nothing is to wait. The other kinds of auto-save write only when the user leaves. */
function pauseMsFor(document: vscode.TextDocument): number {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const pauseMs = lengthOr(settings.get('quipu.rig.pauseSeconds'), USUAL_PAUSE_SECONDS) * 1000;
  if (pauseMs === 0 || settings.get('files.autoSave') !== 'afterDelay') {
    return 0;
  }
  const savedMs = lengthOr(settings.get('files.autoSaveDelay'), USUAL_DELAY_MS) + RENEW_MS;
  return Math.round(Math.min(Math.max(pauseMs, savedMs), LONGEST_PAUSE_MS));
}

function lengthOr(setting: unknown, usual: number): number {
  return isNumber(setting) && setting >= 0 ? setting : usual;
}
