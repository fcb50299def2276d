import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  read,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf, messageOf } from '../../common/errors';

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

const NO_SPACE = 'Free some space';
const NO_ACCESS = 'Make it writable, or set QUIPU_HOME to a folder that is';
const WRITE_FAULTS: Record<string, { cause: string; remedy: string }> = {
  ENOSPC: { cause: 'the disk is full', remedy: NO_SPACE },
  EDQUOT: { cause: 'the disk quota is used up', remedy: NO_SPACE },
  EFBIG: { cause: 'it has reached the limit on file size', remedy: 'Raise the limit' },
  EROFS: { cause: 'the file system is read-only', remedy: NO_ACCESS },
  EACCES: { cause: 'permission is denied', remedy: NO_ACCESS },
  EPERM: { cause: 'it is protected, or open in another program', remedy: NO_ACCESS },
};

/** What a system answers when it cannot sync a folder at all, as Windows cannot. */
const CANNOT_SYNC_FOLDERS: unknown[] = ['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EBADF'];

const BUSY: unknown[] = ['EPERM', 'EACCES', 'EBUSY'];
const BUSY_PAUSES_MS = [10, 20, 50, 100, 200, 400];

/** Runs `write`, and turns a failure into an error that names the file, cause and remedy. */
export function writing<Result>(file: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    const code = String(codeOf(error));
    const fault = WRITE_FAULTS[code];
    const reason = fault ? `${fault.cause} (${code}). ${fault.remedy}` : messageOf(error);
    throw new Error(`Cannot write ${file}: ${reason}.`, { cause: error });
  }
}

export function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') {
      return undefined;
    }
    throw new Error(`Cannot read ${file}: ${messageOf(error)}.`, { cause: error });
  }
}

/** In one call of the thread pool, so that it goes on while this thread is busy. */
export async function readAside(file: string): Promise<Buffer | undefined> {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafeSlow(fstatSync(descriptor).size);
    const { bytesRead } = await promisify(read)(descriptor, buffer, 0, buffer.length, 0);
    return bytesRead === buffer.length ? buffer : undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function makeFolder(folder: string): void {
  const parent = path.dirname(folder);
  if (existsSync(folder) || parent === folder) {
    return;
  }
  makeFolder(parent);
  writing(folder, () => {
    // With `recursive`, a folder that another process has just made is no error.
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    syncFolder(parent);
  });
}

/** After a crash at any moment the file has all of its old content or all of the new. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  const draft = `${file}.draft`;
  writing(file, () => {
    try {
      writeFileSync(draft, content, { mode: PRIVATE_FILE, flush: true });
      whenNotBusy(() => renameSync(draft, file));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
    syncFolder(path.dirname(file));
  });
}

/** Windows replaces no file that is open, as it is for a moment in a reader or a virus scanner. */
export function whenNotBusy(work: () => void, platform = process.platform): void {
  for (const pauseMs of platform === 'win32' ? BUSY_PAUSES_MS : []) {
    try {
      work();
      return;
    } catch (error) {
      if (!BUSY.includes(codeOf(error))) {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  work();
}

/** Saves damaged bytes of `file` beside it, and answers with where. */
export function keepAside(file: string, label: 'damaged' | 'torn', bytes: Uint8Array): string {
  const kept = `${file}.${label}-${new Date().toISOString().replaceAll(':', '')}`;
  replaceFile(kept, bytes);
  return kept;
}

/** A new name survives a power cut only once its folder is synced. */
export function syncFolder(folder: string): void {
  try {
    const descriptor = openSync(folder, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (!CANNOT_SYNC_FOLDERS.includes(codeOf(error))) {
      throw error;
    }
  }
}
