import { existsSync, renameSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { endLeftovers } from '../../agents/process/leftovers';
import { notesFolder } from '../../agents/process/notes';
import { makeFolder, syncFolder, writing } from '../../ledger/sqlite/files';
import { acquireLease, type Lease } from '../../ledger/sqlite/lease';
import { roomStorage } from '../home';
import { newId } from '../ids';
import { clearEndpoint } from '../remote/endpoint';
import { tryLabelling } from './label';
import type { StoredRoom } from './list';

const DELETED = '.deleted-room';

/** Makes a room that of `folder`. One that the folder has had is set aside, and its name is the answer. */
export async function adoptRoom(
  home: string,
  room: StoredRoom,
  folder: string,
): Promise<string | undefined> {
  const target = roomStorage(home, folder);
  if (room.storage === target) {
    throw new Error(`That is the room of ${folder} already.`);
  }
  const aside = existsSync(target) ? `${target}-${newId().slice(0, 6)}` : undefined;
  await whileUnused(aside ? [room.storage, target] : [room.storage], () => {
    if (aside) {
      move(target, aside);
    }
    move(room.storage, target);
    tryLabelling(target, folder);
  });
  return aside && path.basename(aside);
}

/** It leaves the list in one step, so a crash leaves no half of a room. The next call finishes. */
export async function deleteRoom(home: string, { storage }: StoredRoom): Promise<void> {
  const bin = path.join(home, 'deleted');
  await whileUnused([storage], () => {
    makeFolder(bin);
    move(storage, path.join(bin, newId() + DELETED));
  });
  // The home may be a folder that has other things in it, such as the top of a mounted disk.
  for (const name of (await readdir(bin)).filter((each) => each.endsWith(DELETED))) {
    await rm(path.join(bin, name), { recursive: true, force: true });
  }
}

/** Rejects with `LeaseHeldError`, and without having called `change`, if one of the rooms is open. */
async function whileUnused(storages: string[], change: () => void): Promise<void> {
  const leases: Lease[] = [];
  const release = (): void => leases.splice(0).forEach((lease) => lease.release());
  try {
    for (const storage of storages) {
      if (!existsSync(storage)) {
        throw new Error(`The room ${path.basename(storage)} is no longer there.`);
      }
      const ledger = path.join(storage, 'ledger');
      makeFolder(ledger);
      leases.push(await acquireLease(ledger));
      // Only the room knows of what a crash has left running.
      await endLeftovers(notesFolder(path.join(storage, 'scratch')));
      clearEndpoint(storage);
    }
    // Windows renames no folder with an open file in it, which keeps others out as well.
    if (process.platform === 'win32') {
      release();
    }
    change();
  } finally {
    release();
  }
}

function move(from: string, to: string): void {
  writing(to, () => {
    renameSync(from, to);
    syncFolder(path.dirname(from));
  });
}
