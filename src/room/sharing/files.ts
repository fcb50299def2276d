import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type * as z from 'zod';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import { parseCheckedJson, toCheckedJson } from '../../ledger/checked-json';
import { roomStorage } from '../home';

const SAVE_MS = 1000;

export function sharingFile(
  { home, folder }: { home: string; folder: string },
  name: 'progress' | 'reports',
): string {
  return path.join(roomStorage(home, folder), 'sharing', `${name}.json`);
}

/** Undefined if it is missing or damaged. */
export async function readCache<Value>(
  file: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  try {
    return schema.parse(parseCheckedJson(await readFile(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Writes a file that the room can do without, at most once a second. */
export class CacheWriter {
  readonly #writes = new Serial();
  #timer: NodeJS.Timeout | undefined;
  #hasWarned = false;

  constructor(
    private readonly file: string,
    private readonly contents: () => unknown,
    private readonly log: Log,
  ) {}

  saveSoon(): void {
    this.#timer ??= setTimeout(() => void this.save(), SAVE_MS).unref();
  }

  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#writes.run(() => this.#write());
  }

  flush(): Promise<void> {
    return this.#timer ? this.save() : this.#writes.drained();
  }

  async #write(): Promise<void> {
    const draft = `${this.file}.new`;
    try {
      const json = toCheckedJson(await this.contents());
      await mkdir(path.dirname(this.file), { recursive: true, mode: 0o700 });
      await writeFile(draft, json, { mode: 0o600 });
      await rename(draft, this.file);
    } catch (error) {
      if (!this.#hasWarned) {
        this.#hasWarned = true;
        this.log.warn(`Cannot save ${this.file}: ${messageOf(error)}`);
      }
    }
  }
}
