import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { describeCall } from '../../ledger/call-name';
import type { ToolRow } from '../../ledger/folds/rows';
import { applyChanges, type TranscriptChange } from '../../room/views';
import { inertText } from '../notification-text';
import type { Panels } from '../panel/panels';
import { findConversation } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

const CALL_LIMIT = 200;

/** Tells the owner when an agent ran a denied call past the gate, in a shown conversation or not. */
export class BreachNotifier implements vscode.Disposable {
  readonly #startTime = Date.now();
  readonly #watchedScopes = new WeakMap<FolderRoom, Set<string>>();
  readonly #notifiedCalls = new Set<string>();
  readonly #listener: Disposable;

  constructor(
    rooms: Rooms,
    private readonly panels: Panels,
  ) {
    this.#listener = rooms.onDidChange(() => rooms.all.forEach((room) => this.#watchTurns(room)));
  }

  dispose(): void {
    this.#listener.dispose();
  }

  /** A watch lasts until its room closes, because a turn's last rows may arrive after its end. */
  #watchTurns(room: FolderRoom): void {
    if (room.status.state !== 'open') {
      return;
    }
    const { client, view } = room.status;
    const watched = this.#watchedScopes.get(room) ?? new Set();
    this.#watchedScopes.set(room, watched);
    for (const { scope, hasTurn } of view.agents.flatMap((agent) => agent.conversations)) {
      if (hasTurn && !watched.has(scope)) {
        watched.add(scope);
        client
          .watchTranscript(scope, (changes) => this.#review(room, scope, changes))
          .catch(showError);
      }
    }
  }

  #review(room: FolderRoom, scope: string, changes: TranscriptChange[]): void {
    for (const row of applyChanges([], changes)) {
      const isNews = row.position.time >= this.#startTime && !this.#notifiedCalls.has(row.id);
      if (row.kind === 'tool' && row.bypassed === 'deny' && isNews) {
        this.#notifiedCalls.add(row.id);
        this.#notify(room, scope, row).catch(showError);
      }
    }
  }

  async #notify(room: FolderRoom, scope: string, { call }: ToolRow): Promise<void> {
    const name = findConversation(room.view, scope)?.agent.name ?? 'An agent';
    const whole = describeCall(call, room.folder.uri.fsPath);
    const shown = whole.length > CALL_LIMIT ? `${whole.slice(0, CALL_LIMIT)}…` : whole;
    const text = `${name} got past the gate with a call that the rules forbid: ${shown}`;
    if (await vscode.window.showErrorMessage(inertText(text), 'Show')) {
      await this.panels.show({ room: room.id, scope });
    }
  }
}
