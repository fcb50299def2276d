import type { Snapshot } from '../../../ledger/files/snapshot';
import { tryReading, statsOf } from './disk';
import { blobOf, type Blob } from './git/blobs';
import { paced } from './paced';

const MOST_FILES = 2000;
const MOST_BYTES = 32 * 1024 * 1024;

/** At the start, so that a few videos do not take the room of all the sources. */
const LARGEST_UNCHANGED_BYTES = 2 * 1024 * 1024;
const FILL_STEP_MS = 3000;

export type Recalled = { snapshot: Snapshot } | { blob: Blob };

interface Held {
  snapshot: Snapshot;
  /** The function by which its repository names objects. */
  hash: string;
}

/** What each file held when it was last looked at: its bytes, or the name that git has for them. */
export class Memory {
  readonly #blobs = new Map<string, Blob>();
  /** The one that changed longest ago comes first. */
  readonly #held = new Map<string, Held>();
  #bytes = 0;

  /** Answers once: the file has changed, so what was known is out of date. */
  take(file: string): Recalled | undefined {
    const snapshot = this.#held.get(file)?.snapshot;
    const blob = this.#blobs.get(file);
    this.#held.delete(file);
    this.#blobs.delete(file);
    this.#bytes -= snapshot ? sizeOf(snapshot) : 0;
    return snapshot ? { snapshot } : blob && { blob };
  }

  refer(file: string, blob: Blob): void {
    this.take(file);
    this.#blobs.set(file, blob);
  }

  hold(file: string, snapshot: Snapshot, hash = 'sha1'): void {
    this.take(file);
    if (snapshot.type === 'absent') {
      return;
    }
    this.#held.set(file, { snapshot, hash });
    this.#bytes += sizeOf(snapshot);
    for (const [oldest, held] of this.#held) {
      if (this.#held.size <= MOST_FILES && this.#bytes <= MOST_BYTES) {
        break;
      }
      this.take(oldest);
      // Git will have these bytes if they are ever committed.
      const blob = blobOf(held.snapshot, held.hash);
      if (blob) {
        this.#blobs.set(oldest, blob);
      }
    }
  }

  /** Uses the room that is left for files that git cannot supply, the latest changed first. */
  async fill(files: Iterable<string>, mayHold: (file: string) => Promise<boolean>): Promise<void> {
    const candidates = await this.#unknownAmong(files);
    const deadline = performance.now() + FILL_STEP_MS;
    const chosen = new Map<string, Snapshot>();
    let room = MOST_BYTES - this.#bytes;
    for await (const { file, size } of paced(candidates)) {
      if (this.#held.size + chosen.size >= MOST_FILES || performance.now() > deadline) {
        break;
      }
      const snapshot = size <= room && (await mayHold(file)) && tryReading(file);
      if (snapshot) {
        chosen.set(file, snapshot);
        room -= size;
      }
    }
    for (const [file, snapshot] of [...chosen].reverse()) {
      this.hold(file, snapshot);
    }
  }

  clear(): void {
    this.#blobs.clear();
    this.#held.clear();
    this.#bytes = 0;
  }

  async #unknownAmong(files: Iterable<string>): Promise<{ file: string; size: number }[]> {
    const deadline = performance.now() + FILL_STEP_MS;
    const found = [];
    for await (const file of paced(files)) {
      const stats = this.#blobs.has(file) || this.#held.has(file) ? undefined : statsOf(file);
      if (stats && stats.size <= LARGEST_UNCHANGED_BYTES) {
        found.push({ file, size: stats.size, changedAt: stats.mtimeMs });
      }
      if (performance.now() > deadline) {
        break;
      }
    }
    return found.sort((a, b) => b.changedAt - a.changedAt);
  }
}

function sizeOf(snapshot: Snapshot): number {
  return snapshot.type === 'file' ? snapshot.bytes.length : 0;
}
