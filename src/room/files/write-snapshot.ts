import * as fs from 'node:fs';
import path from 'node:path';
import type { Snapshot } from '../../ledger/files/snapshot';
import { newId } from '../ids';
import { realPath } from '../permissions/real-path';

/** Synchronous, so that nothing in this process comes between the last look at the file and this. */
export function writeSnapshot(file: string, snapshot: Snapshot): void {
  const folder = path.dirname(file);
  if (realPath(folder) !== folder) {
    throw new Error(`${folder} now leads to another folder.`);
  }
  const present = fs.lstatSync(file, { throwIfNoEntry: false });
  if (present?.isDirectory()) {
    if (snapshot.type !== 'absent') {
      throw new Error('A folder is in its place.');
    }
  } else if (snapshot.type === 'absent') {
    fs.rmSync(file, { force: true });
  } else if (snapshot.type === 'link') {
    replace(file, (partial) => fs.symlinkSync(snapshot.target, partial));
  } else if (snapshot.type === 'file' && present?.isFile() && isShared(present)) {
    // Not emptied first, so that a full disk cannot leave it with nothing.
    write(file, snapshot, 'r+');
    fs.truncateSync(file, snapshot.bytes.length);
  } else if (snapshot.type === 'file') {
    replace(file, (partial) => write(partial, snapshot, 'wx'));
  }
}

/** A new file in its place would part from its other names, or belong to someone else. */
function isShared({ nlink, uid, gid }: fs.Stats): boolean {
  return nlink > 1 || uid !== (process.getuid?.() ?? uid) || gid !== (process.getgid?.() ?? gid);
}

function write(file: string, { bytes, mode }: Snapshot & { type: 'file' }, flag: string): void {
  fs.writeFileSync(file, bytes, { flag, mode });
  // The mode above applies only to a new file, and then less the umask.
  if ((fs.statSync(file).mode & 0o7777) !== mode) {
    fs.chmodSync(file, mode);
  }
}

/** By rename, so that a crash or a full disk leaves the old file whole. */
function replace(file: string, make: (partial: string) => void): void {
  const partial = path.join(path.dirname(file), `.${newId()}.quipu-tmp`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  try {
    make(partial);
    fs.renameSync(partial, file);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}
