import { watch, type FSWatcher } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../../../common/errors';
import { isNeverTracked } from '../names';
import { Barrier } from './barrier';
import { countEvent, floodCount } from './floods';

export interface Heard {
  paths: Set<string>;
  /** If events were lost: any file that has changed since this time may be missing. */
  lostSince?: number;
}

/** Elsewhere Node imitates a recursive watch, with a watch on every file, ignored or not. */
const IS_RECURSIVE = process.platform === 'darwin' || process.platform === 'win32';

/** A folder that is gone or closed to us has nothing to tell. */
const HARMLESS: unknown[] = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

/** The clock that stamps files runs a little behind. */
const CLOCK_SLACK_MS = 50;

/** Collects the paths that the system says something has happened to. */
export class Events {
  paths = new Set<string>();
  lastHeardAt = 0;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #barrier: Barrier;
  #completeUntil = Date.now();
  #drainedAt = Date.now();
  #floods = floodCount();
  #hasLost = false;
  #isClosed = false;

  constructor(
    private readonly root: string,
    scratch: string,
    private readonly notify: () => void,
  ) {
    this.#barrier = new Barrier(scratch);
  }

  /** Throws if the system has no watch to spare. */
  watchFolder(folder: string): void {
    if (folder === this.root && !this.#isClosed) {
      this.#barrier.open();
    }
    if (folder === this.root || !IS_RECURSIVE) {
      this.#watch(folder, IS_RECURSIVE, (name) => this.#hear(folder, name));
    }
  }

  /** A change of branch need not touch any file. */
  watchHead(gitDir: string): void {
    this.#watch(gitDir, false, (name) => {
      if (name === 'HEAD') {
        this.notify();
      }
    });
  }

  unwatch(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  /** Waits for the events of all that has happened so far. */
  async drain(): Promise<void> {
    this.#drainedAt = Date.now();
    if (!this.#isClosed && !(await this.#barrier.pass())) {
      this.#hasLost = true;
    }
  }

  take(): Heard {
    const { paths } = this;
    const hasLost = this.#hasLost || this.#floods !== floodCount();
    const lostSince = this.#completeUntil - CLOCK_SLACK_MS;
    this.paths = new Set();
    this.#hasLost = false;
    this.#floods = floodCount();
    this.#completeUntil = this.#drainedAt;
    return hasLost ? { paths, lostSince } : { paths };
  }

  close(): void {
    this.#isClosed = true;
    this.#watchers.forEach((watcher) => watcher.close());
    this.#watchers.clear();
    this.#barrier.close();
  }

  #watch(folder: string, recursive: boolean, hear: (name: string | null) => void): void {
    if (this.#isClosed) {
      return;
    }
    try {
      const watcher = watch(folder, { persistent: false, recursive }, (_, name) => {
        countEvent();
        hear(name);
      });
      // The new one comes first, so that no event falls between the two.
      this.unwatch(folder);
      this.#watchers.set(
        folder,
        watcher.on('error', () => hear(null)),
      );
    } catch (error) {
      if (!HARMLESS.includes(codeOf(error))) {
        throw error;
      }
    }
  }

  /** Windows gives no name when its buffer has overflowed. */
  #hear(folder: string, name: string | null): void {
    if (name === null) {
      this.#hasLost = true;
    } else if (name.split(path.sep).some(isNeverTracked)) {
      return;
    } else {
      this.paths.add(path.join(folder, name));
    }
    // An event of the folder itself comes under its own name, and the root has no parent to tell.
    if (folder === this.root && name === path.basename(folder)) {
      this.paths.add(folder);
    }
    this.lastHeardAt = Date.now();
    this.notify();
  }
}
