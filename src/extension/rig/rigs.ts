import path from 'node:path';
import * as vscode from 'vscode';
import { pathBelow } from '../../policy/path-below';
import type { Command, CommandOf, Result } from '../../room/commands';
import type { ActiveRig, KnotView, RunView } from '../../room/rig/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** A room's rig as it is just now. */
export interface LocatedRig {
  room: FolderRoom;
  rig: ActiveRig;
}

export type LoomKnot = KnotView & { loom: string };

export function rigsIn(rooms: Rooms): LocatedRig[] {
  return rooms.all.flatMap((room) => {
    const rig = room.view?.rig?.active;
    return rig ? { room, rig } : [];
  });
}

export async function order<Type extends Command['type']>(
  room: FolderRoom,
  command: CommandOf<Type> & { type: Type },
): Promise<Result<Type>> {
  return (await room.open()).run<Type>(command);
}

export function failedRunIn({ view }: FolderRoom, scope: string): RunView | undefined {
  const run = view?.rig?.active?.runs.find((each) => each.scope === scope);
  return run?.outcome === 'failed' ? run : undefined;
}

export function knotsIn(rig: ActiveRig): LoomKnot[] {
  return rig.looms.flatMap(({ id, knots }) => knots.map((knot) => ({ ...knot, loom: id })));
}

/** Of folders that lie in each other, the deepest has the file. */
export function knotsWatching(rig: ActiveRig, file: string): LoomKnot[] {
  const around = knotsIn(rig).filter(({ strandFolder }) => pathBelow(strandFolder, file));
  const deepest = Math.max(...around.map(({ strandFolder }) => strandFolder.length));
  return around.filter(({ strandFolder }) => strandFolder.length === deepest);
}

/** The room's holder may have reached the folder by another way than this window, such as a link. */
export function pathInRoom(room: FolderRoom, { fsPath }: vscode.Uri): string {
  const below = pathBelow(room.folder.uri.fsPath, fsPath);
  return below === undefined || !room.view ? fsPath : path.join(room.view.folder, below);
}

export function uriInWindow(room: FolderRoom, file: string): vscode.Uri {
  const below = room.view && pathBelow(room.view.folder, file);
  return below === undefined ? vscode.Uri.file(file) : vscode.Uri.joinPath(room.folder.uri, below);
}

/** From the project's folder, if it is in there. */
export function shortPath(rig: ActiveRig, file: string): string {
  const below = pathBelow(path.dirname(rig.folder), file);
  return below === '' ? '.' : (below ?? file);
}

export function nameRig({ room, rig }: LocatedRig): string {
  const place = `in ${room.folder.name}`;
  return rig.name === 'rig' ? place : `“${rig.name}” ${place}`;
}
