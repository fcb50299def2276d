import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';
import { roomStorage } from '../home';
import { labelOf, readLabel, type Label } from './label';

/** As `roomStorage` ends one, or as it ends when set aside. No other folder is Quipu's to delete. */
const ROOM_NAME = /-[0-9a-f]{12}(-[0-9a-f]{6})?$/;

/** A room as it lies in the home, whether or not its folder is still there. */
export interface StoredRoom extends Partial<Label> {
  /** That of its storage, which no other room of the home has. */
  name: string;
  storage: string;
  /** `gone`: its folder is not there. `aside`: its folder goes by another room. */
  state: 'current' | 'gone' | 'aside' | 'unknown';
  /** When it was last opened. */
  time: number;
}

/** The most recently opened first. */
export function listRooms(home: string): StoredRoom[] {
  const rooms = path.join(home, 'rooms');
  const entries = existsSync(rooms) ? readdirSync(rooms, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isDirectory() && ROOM_NAME.test(entry.name))
    .map(({ name }) => describe(home, path.join(rooms, name)))
    .sort((a, b) => b.time - a.time);
}

/**
 * For a folder without a room, the one that it seems to have had under another path. It is only
 * offered: a room brings remembered rules and consents, which a likeness must not hand on.
 */
export function findFormerRoom(home: string, folder: string): StoredRoom | undefined {
  if (!existsSync(folder) || existsSync(roomStorage(home, folder))) {
    return undefined;
  }
  const own = labelOf(folder);
  const others = listRooms(home).filter((room) => room.folder !== own.folder);
  const isNamesake = (room: StoredRoom): boolean =>
    room.state === 'gone' && path.basename(room.folder ?? '') === path.basename(own.folder);
  return others.find(({ stamp }) => stamp && stamp === own.stamp) ?? others.find(isNamesake);
}

function describe(home: string, storage: string): StoredRoom {
  const label = readLabel(storage);
  const opened = attempt(() => statSync(path.join(storage, 'ledger', 'lease.pid')));
  const state = label ? stateOf(home, storage, label) : 'unknown';
  return { ...label, name: path.basename(storage), storage, state, time: opened?.mtimeMs ?? 0 };
}

function stateOf(home: string, storage: string, { folder }: Label): StoredRoom['state'] {
  if (!existsSync(folder)) {
    return 'gone';
  }
  return roomStorage(home, folder) === storage ? 'current' : 'aside';
}
