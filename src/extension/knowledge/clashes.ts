import * as vscode from 'vscode';
import type { Note } from '../../ledger/knowledge/note';
import type { Clash } from '../../ledger/knowledge/rivals';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

export interface OpenClash {
  room: FolderRoom;
  clash: Clash;
}

export function noteClashesIn(rooms: Rooms): OpenClash[] {
  return rooms.all.flatMap((room) =>
    (room.view?.noteClashes ?? []).map((clash) => ({ room, clash })),
  );
}

export async function revealNote(room: FolderRoom, note: Note | undefined): Promise<void> {
  await vscode.commands.executeCommand('quipu.knowledge.reveal', { room: room.id, note });
}
