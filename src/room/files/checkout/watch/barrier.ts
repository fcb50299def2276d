import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  watch,
  writeFileSync,
  type FSWatcher,
} from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../../../common/attempt';

const PREFIX = 'barrier-';
const LIMIT_MS = 2000;

/** Only on Linux do all the watches of a process share one queue, whatever the volume. */
const STRAGGLER_MS = process.platform === 'linux' ? 0 : 20;

/** For whoever has just taken the room, when any such folder is that of a process which was killed. */
export function removeOldBarriers(scratch: string): void {
  const names = attempt(() => readdirSync(scratch)) ?? [];
  for (const name of names.filter((each) => each.startsWith(PREFIX))) {
    attempt(() => rmSync(path.join(scratch, name), { recursive: true, force: true }));
  }
}

/** Makes a file and waits to hear of it. By then every earlier event has arrived too. */
export class Barrier {
  #place: { folder: string; watcher: FSWatcher } | undefined;
  #awaited: { name: string; arrive: () => void } | undefined;
  #count = 0;

  constructor(private readonly scratch: string) {}

  /** False if events may have been lost. */
  async pass(): Promise<boolean> {
    const name = String(++this.#count);
    let timer: NodeJS.Timeout | undefined;
    try {
      const cookie = path.join(this.open(), name);
      writeFileSync(cookie, '');
      rmSync(cookie);
      await new Promise<void>((arrive, fail) => {
        this.#awaited = { name, arrive };
        timer = setTimeout(fail, LIMIT_MS);
      });
    } catch {
      // Its folder may be gone. The next pass makes another.
      this.close();
      return false;
    } finally {
      clearTimeout(timer);
    }
    if (STRAGGLER_MS > 0) {
      await sleep(STRAGGLER_MS);
    }
    return true;
  }

  open(): string {
    if (!this.#place) {
      mkdirSync(this.scratch, { recursive: true, mode: 0o700 });
      const folder = mkdtempSync(path.join(this.scratch, PREFIX));
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        if (name === this.#awaited?.name) {
          this.#awaited.arrive();
        }
      });
      this.#place = { folder, watcher: watcher.on('error', () => undefined) };
    }
    return this.#place.folder;
  }

  close(): void {
    const place = this.#place;
    this.#place = undefined;
    if (place) {
      place.watcher.close();
      attempt(() => rmSync(place.folder, { recursive: true, force: true }));
    }
  }
}
