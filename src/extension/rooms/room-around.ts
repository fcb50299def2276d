import { pathBelow } from '../../policy/path-below';
import { realPath } from '../../room/permissions/real-path';
import type { FolderRoom } from './folder-room';
import type { Rooms } from './rooms';

/** The open room whose folder, or whose agent's folder, holds a file most closely. */
export function roomAround(rooms: Rooms, file: string): FolderRoom | undefined {
  const real = realPath(file);
  return rooms.all
    .flatMap((room) => foldersOf(room).map((folder) => ({ room, folder: realPath(folder) })))
    .filter(({ folder }) => pathBelow(folder, real) !== undefined)
    .sort((a, b) => b.folder.length - a.folder.length)[0]?.room;
}

function foldersOf({ view }: FolderRoom): string[] {
  return view ? [...new Set([view, ...view.agents].map(({ folder }) => folder))] : [];
}
