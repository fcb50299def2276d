import { chooseRoom } from '../rooms/choose-room';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** A row of the agent list, or the id of a room. A title bar's button may pass any row, or none. */
export type RoomOrigin = { room?: FolderRoom | string } | undefined;

export async function roomAt(rooms: Rooms, origin: RoomOrigin): Promise<FolderRoom | undefined> {
  if (rooms.all.length === 0) {
    throw new Error('Open a folder first. Agents work in one.');
  }
  const given = origin?.room;
  return (typeof given === 'string' ? rooms.get(given) : given) ?? chooseRoom(rooms);
}
