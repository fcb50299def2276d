import * as fs from 'node:fs';
import path from 'node:path';
import type { Snapshot } from '../../ledger/files/snapshot';
import { sha256 } from '../../ledger/hash';
import { realPath } from '../permissions/real-path';

/**
 * Synchronous, so that nothing in this process comes between the last look at the file and this.
 * `key` names the temporary file. With the same key each time, a write removes what a crash has left.
 */
export function writeSnapshot(file: string, snapshot: Snapshot, key: string): void {
  const folder = path.dirname(file);
  const partial = path.join(folder, `.${sha256(key).slice(0, 16)}.quipu-tmp`);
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
    replace(file, partial, () => fs.symlinkSync(snapshot.target, partial));
  } else if (snapshot.type === 'file' && present?.isFile() && isShared(present)) {
    // Not emptied first, so that a full disk cannot leave it with nothing.
    write(file, snapshot, 'r+');
    fs.truncateSync(file, snapshot.bytes.length);
  } else if (snapshot.type === 'file') {
    replace(file, partial, () => write(partial, snapshot, 'wx'));
  }
}

/** A new file in its place would part from its other names, or belong to someone else. */
export function isShared({ nlink, uid, gid }: fs.Stats): boolean {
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
function replace(file: string, partial: string, make: () => void): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.rmSync(partial, { force: true });
  try {
    make();
    fs.renameSync(partial, file);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}
