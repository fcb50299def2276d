import { lstatSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../common/attempt';
import { Backoff } from '../../common/backoff';
import { sha256 } from '../../ledger/hash';
import { makeFolder, PRIVATE_FILE, readIfPresent } from '../../ledger/sqlite/files';
import { acquireLease, LeaseHeldError, type Lease } from '../../ledger/sqlite/lease';
import type { WorkerOptions } from './protocol';
import { botOfToken } from './token';

const LONGEST_PAUSE_MS = 3000;
const HOUR_MS = 3_600_000;

interface Wish extends WorkerOptions {
  /** The room's. */
  folder: string;
  signal: AbortSignal;
  onHeld: (reason: string) => void;
}

/** Waits until no other room of this user has the bot. Two sessions would both act on each event. */
export async function lockBot({ token, apiUrl, folder, signal, onHeld }: Wish): Promise<Lease> {
  const server = apiUrl ? new URL(apiUrl).origin : '';
  const directory = path.join(locksFolder(), sha256(`${server} ${botOfToken(token)}`).slice(0, 32));
  const holderFile = path.join(directory, 'folder');
  const backoff = new Backoff(LONGEST_PAUSE_MS);
  for (;;) {
    try {
      makeFolder(directory);
      const lease = await acquireLease(directory);
      attempt(() => writeFileSync(holderFile, folder, { mode: PRIVATE_FILE }));
      return keptFresh(lease, directory);
    } catch (error) {
      if (!(error instanceof LeaseHeldError)) {
        throw error;
      }
      const other = readIfPresent(holderFile)?.toString() || 'another folder';
      onHeld(`The room of ${other} has this bot. This room takes over when that one lets go.`);
    }
    await sleep(backoff.next(), undefined, { signal });
  }
}

/** The same for every `QUIPU_HOME`. On Linux a terminal and an editor may differ in `TMPDIR`. */
function locksFolder(): string {
  const user = process.getuid?.();
  const temporary = process.platform === 'linux' ? '/tmp' : os.tmpdir();
  const folder = path.join(temporary, `quipu-bots-${user ?? 'locks'}`);
  makeFolder(folder);
  if (user !== undefined && lstatSync(folder).uid !== user) {
    throw new Error(`${folder}, where Quipu locks its bots, belongs to another user. Remove it.`);
  }
  return folder;
}

/** Systems delete temporary files that look unused, and a lock on a deleted file keeps nobody out. */
function keptFresh(lease: Lease, directory: string): Lease {
  const touch = (): void => {
    const now = new Date();
    readdirSync(directory).forEach((name) => utimesSync(path.join(directory, name), now, now));
  };
  attempt(touch);
  const timer = setInterval(() => attempt(touch), HOUR_MS).unref();
  return {
    release() {
      clearInterval(timer);
      lease.release();
    },
  };
}
