import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { Call } from '../../ledger/call';
import { describeCall } from '../../ledger/call-name';
import { clipped, inertText } from '../notification-text';
import type { Panels } from '../panel/panels';
import { findConversation } from '../rooms/address';
import { agentFolder } from '../rooms/agent-folder';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

/** Tells the owner when an agent ran a denied call past the gate, in a shown conversation or not. */
export function notifyOfBreaches(rooms: Rooms, panels: Panels): Disposable {
  async function notify(room: FolderRoom, scope: string, call: Call): Promise<void> {
    const name = findConversation(room.view, scope)?.agent.name ?? 'An agent';
    const shown = clipped(describeCall(call, agentFolder(room, scope).uri.fsPath));
    const text = `${name} got past the gate with a call that the rules forbid: ${shown}`;
    if (await vscode.window.showErrorMessage(inertText(text), 'Show')) {
      await panels.show({ room: room.id, scope });
    }
  }

  return rooms.onNews(({ room, news }) => {
    if (news.type === 'breach') {
      notify(room, news.scope, news.call).catch(showError);
    }
  });
}
