import * as vscode from 'vscode';
import type { Screen } from '../../webview/protocol';
import type { Address } from '../rooms/address';
import { latestConversation } from '../rooms/conversations';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { memberScreen } from './member-screen';
import { ownScreen } from './own-screen';

/** What a panel is about just now. */
export interface Subject {
  screen: Screen;
  /** The room that the screen tells of, if it tells of one. */
  room?: FolderRoom;
}

/** The conversation at `address`; when that is gone, the next best thing that the window has. */
export function subjectFor(rooms: Rooms, address: Address | undefined): Subject {
  if (rooms.all.length === 0) {
    return { screen: { kind: 'noFolder' } };
  }
  const chosenRoom = address && rooms.get(address.room);
  const chosen = chosenRoom && subjectIn(chosenRoom, address.scope);
  if (chosen) {
    return chosen;
  }
  for (const room of rooms.all) {
    const subject = subjectIn(room, latestConversation(room)?.scope);
    if (subject) {
      return subject;
    }
  }
  return { screen: { kind: 'welcome' } };
}

/** The conversation at `address`, or why it cannot be shown. Never another one. */
export function subjectAt(rooms: Rooms, address: Address | undefined): Subject {
  const room = address && rooms.get(address.room);
  if (address && !room) {
    return { screen: { kind: 'gone', folder: vscode.Uri.parse(address.room).fsPath } };
  }
  return (room && subjectIn(room, address.scope)) ?? { screen: { kind: 'gone' } };
}

export function addressOf({ screen, room }: Subject): Address | undefined {
  return room && screen.kind === 'conversation'
    ? { room: room.id, scope: screen.conversation.scope }
    : undefined;
}

function subjectIn(room: FolderRoom, scope: string | undefined): Subject | undefined {
  const { status } = room;
  switch (status.state) {
    case 'closed':
      return undefined;
    case 'opening':
      return { room, screen: { kind: 'opening' } };
    case 'unavailable': {
      const { cause } = status;
      return { room, screen: { kind: 'unavailable', folderName: room.folder.name, cause } };
    }
    case 'open': {
      const { view } = status;
      const screen =
        scope === undefined
          ? undefined
          : (ownScreen(room.id, view, scope) ?? memberScreen(room.id, view, scope));
      return screen && { room, screen };
    }
  }
}
