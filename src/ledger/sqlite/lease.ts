import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../common/errors';
import { PRIVATE_FILE, readIfPresent, writing } from './files';

export interface Lease {
  release(): void;
}

export class LeaseHeldError extends Error {
  readonly holder: string;

  /** `pid` is 0 if the holder has not said who it is. */
  constructor(
    readonly pid: number,
    directory: string,
  ) {
    const holder = pid > 0 ? `process ${pid}` : 'another process';
    super(
      `This room is in use by ${holder}, which is writing ${directory}. ` +
        'Close the editor window or the quipu command that has it open, then try again.',
    );
    this.holder = holder;
  }
}

/** `O_EXLOCK`, which makes `open` take the lock. Node passes it on but has no name for it. */
const LOCK_ON_OPEN: Partial<Record<NodeJS.Platform, number>> = {
  darwin: 0x20 | constants.O_NONBLOCK,
  win32: 0x1000_0000,
};
const ALREADY_LOCKED: unknown[] = ['EAGAIN', 'EBUSY'];

const ATTEMPTS = 10;
const PAUSE_MS = 50;

/**
 * Takes the right to write the store in `directory`.
 *
 * The lease is the kernel's lock on an open file, so it ends with its process however that ends,
 * and nothing stale is ever left to judge. The pid beside it only serves the error message.
 */
export async function acquireLease(directory: string): Promise<Lease> {
  const pidFile = path.join(directory, 'lease.pid');
  for (let attempt = 1; ; attempt++) {
    const descriptor = await lock(path.join(directory, 'lease'));
    if (descriptor !== undefined) {
      announce(pidFile);
      return { release: () => closeSync(descriptor) };
    }
    // The winner of a race needs a moment to replace the pid of the holder before it.
    const pid = Number(readIfPresent(pidFile)?.toString()) || 0;
    if (isRunning(pid) || attempt === ATTEMPTS) {
      throw new LeaseHeldError(pid, directory);
    }
    await sleep(PAUSE_MS);
  }
}

/** Answers with the descriptor that holds the lock, or undefined if another does. */
async function lock(file: string): Promise<number | undefined> {
  const lockOnOpen = LOCK_ON_OPEN[process.platform];
  const descriptor = writing(file, () => openUnlessLocked(file, lockOnOpen ?? 0));
  if (descriptor === undefined || lockOnOpen !== undefined) {
    return descriptor;
  }
  let isLocked = false;
  try {
    isLocked = await flock(descriptor);
    return isLocked ? descriptor : undefined;
  } catch (error) {
    throw new Error(`Cannot lock ${file} with flock (from util-linux): ${messageOf(error)}`, {
      cause: error,
    });
  } finally {
    if (!isLocked) {
      closeSync(descriptor);
    }
  }
}

function openUnlessLocked(file: string, flags: number): number | undefined {
  try {
    return openSync(file, constants.O_RDWR | constants.O_CREAT | flags, PRIVATE_FILE);
  } catch (error) {
    if (ALREADY_LOCKED.includes(codeOf(error))) {
      return undefined;
    }
    throw error;
  }
}

/**
 * Node has no flock(2), so flock(1) calls it on a copy of our descriptor. The lock belongs to the
 * open file, and so stays with us when the program has exited.
 */
async function flock(descriptor: number): Promise<boolean> {
  const child = spawn('flock', ['-n', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', descriptor],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
  });
  const [complaint] = await Promise.all([child.stderr && text(child.stderr), once(child, 'close')]);
  if (child.exitCode === 0) {
    return true;
  }
  if (child.exitCode === 1 && !complaint) {
    return false;
  }
  throw new Error(
    complaint?.trim() || `it ended with ${String(child.exitCode ?? child.signalCode)}`,
  );
}

function announce(pidFile: string): void {
  try {
    writeFileSync(pidFile, `${process.pid}\n`, { mode: PRIVATE_FILE });
  } catch {
    // On a full disk the room should still open, to be read and to say what is wrong.
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
