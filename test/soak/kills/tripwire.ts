// Loaded ahead of the victim, in each of its threads. It passes every call on to the file system,
// and sends its own process SIGKILL at a chosen one. A signal from outside would seldom meet a write
// that takes microseconds, and on a fast disk never.
import fs from 'node:fs';

export interface Trip {
  /** A pattern for the names of the files whose writes count. */
  files: string;
  /** How many of those writes pass unharmed. */
  passes: number;
  /** Where it dies: with `share` of the bytes written, or at the rename that comes next. */
  moment: 'midway' | 'written' | 'beforeRename' | 'afterRename';
  share: number;
}

const trip: Trip = JSON.parse(process.env.QUIPU_SOAK_TRIP);
const pattern = new RegExp(trip.files);
const { openSync, writeSync, writeFileSync, renameSync } = fs;
const names = new Map<number, string>();
let passes = trip.passes;
let diesAtRename = false;

function die(): void {
  process.kill(process.pid, 'SIGKILL');
  // The signal may be handled on another thread, and this one must not get any further.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

/** `write` is given the share of the bytes to write. */
function guard<Result>(file: unknown, write: (share: number) => Result): Result {
  if (!pattern.test(String(file)) || passes-- !== 0) {
    return write(1);
  }
  const result = write(trip.moment === 'midway' ? trip.share : 1);
  diesAtRename = trip.moment.endsWith('Rename');
  if (!diesAtRename) {
    die();
  }
  return result;
}

Object.assign(fs, {
  openSync(file: string, flags: string, mode?: number): number {
    const descriptor = openSync(file, flags, mode);
    // What `writeFileSync` opens for itself has been counted there.
    names.set(descriptor, String(flags).startsWith('w') ? '' : file);
    return descriptor;
  },

  writeSync(descriptor: number, bytes: Buffer, offset: number, length: number, at: number) {
    return guard(names.get(descriptor), (share) =>
      writeSync(descriptor, bytes, offset, share < 1 ? Math.ceil(length * share) : length, at),
    );
  },

  writeFileSync(file: string, content: string | Uint8Array, options: fs.WriteFileOptions) {
    guard(file, (share) =>
      writeFileSync(file, content.slice(0, Math.ceil(content.length * share)), options),
    );
  },

  renameSync(from: string, to: string): void {
    if (diesAtRename && trip.moment === 'beforeRename') {
      die();
    }
    renameSync(from, to);
    if (diesAtRename) {
      die();
    }
  },
});
