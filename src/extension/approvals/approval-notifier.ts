import * as vscode from 'vscode';
import type { Approval } from '../../ledger/folds/rows';
import type { RoomView } from '../../room/views';
import type { Panels } from '../panel/panels';
import { findConversation, type Address } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { requestText, staleText } from './approval-text';

/**
 * Raises one notification for each open request. An extension cannot take a notification back,
 * so one may be clicked long after its request was settled: the room decides what counts.
 */
export class ApprovalNotifier implements vscode.Disposable {
  readonly #notified = new WeakMap<FolderRoom, Set<string>>();
  readonly #listeners: vscode.Disposable;

  constructor(
    private readonly rooms: Rooms,
    private readonly panels: Panels,
  ) {
    const review = (): void => this.#review();
    this.#listeners = vscode.Disposable.from(
      rooms.onDidChange(review),
      panels.onDidChange(review),
      vscode.window.onDidChangeWindowState(review),
      vscode.workspace.onDidChangeConfiguration(review),
    );
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #review(): void {
    for (const room of this.rooms.all) {
      if (room.view) {
        this.#reviewRoom(room, room.view);
      }
    }
  }

  #reviewRoom(room: FolderRoom, view: RoomView): void {
    const before = this.#notified.get(room);
    const now = new Set<string>();
    this.#notified.set(room, now);
    for (const approval of view.approvals) {
      if (before?.has(approval.id)) {
        now.add(approval.id);
      } else if (this.#deservesNotification({ room: room.id, scope: approval.scope })) {
        now.add(approval.id);
        this.#notify(room, view, approval).catch(showError);
      }
    }
  }

  #deservesNotification(address: Address): boolean {
    const when = vscode.workspace.getConfiguration('quipu').get('approvalNotifications');
    return when !== 'outOfSight' || !this.panels.isInSight(address);
  }

  async #notify(room: FolderRoom, view: RoomView, approval: Approval): Promise<void> {
    const { name = 'An agent', folder = view.folder } =
      findConversation(view, approval.scope)?.agent ?? {};
    const asker = this.rooms.all.length > 1 ? `${name} in ${room.folder.name}` : name;
    const text = requestText(asker, approval, folder);
    const choice = await vscode.window.showWarningMessage(text, 'Allow', 'Deny', 'Show');
    if (choice === 'Show') {
      const address = { room: room.id, scope: approval.scope };
      await this.panels.show(address, { kind: 'approval', approval: approval.id });
    } else if (choice) {
      await settle(room, approval, choice === 'Allow' ? 'allow' : 'deny');
    }
  }
}

async function settle(
  room: FolderRoom,
  approval: Approval,
  decision: 'allow' | 'deny',
): Promise<void> {
  const client = await room.open();
  const { settlement, isStale } = await client.run({
    type: 'settle',
    approval: approval.id,
    decision,
    place: 'notification',
  });
  if (isStale) {
    void vscode.window.showInformationMessage(staleText(approval, settlement));
  }
}
