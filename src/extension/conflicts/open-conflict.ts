import type { ConflictView, RoomView } from '../../room/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** A panel is sent no more conflicts than this. The next ones follow as these are resolved. */
export const MOST_CARDS = 20;

export interface OpenConflict {
  room: FolderRoom;
  conflict: ConflictView;
}

/** All of the window's, by room, path and line. */
export function conflictsIn(rooms: Rooms): OpenConflict[] {
  return rooms.all.flatMap(
    (room) => room.view?.conflicts.map((conflict) => ({ room, conflict })) ?? [],
  );
}

/** Those in which a conversation has a draft. */
export function conflictsOf({ conflicts }: RoomView, scope: string | undefined): ConflictView[] {
  return conflicts.filter((conflict) => scopesOf(conflict).some((each) => each === scope));
}

export function scopesOf({ drafts }: ConflictView): string[] {
  return drafts.flatMap(({ writers }) => writers).flatMap(({ scope }) => scope ?? []);
}

export function findConflict(room: FolderRoom, id: string): OpenConflict | undefined {
  const conflict = room.view?.conflicts.find((each) => each.id === id);
  return conflict && { room, conflict };
}

export function openConflict(room: FolderRoom, id: string): OpenConflict {
  const found = findConflict(room, id);
  if (!found) {
    throw new Error('That conflict is settled, or its drafts have changed.');
  }
  return found;
}
