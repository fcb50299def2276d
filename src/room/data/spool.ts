import { mkdir, open, rm, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf } from '../../common/errors';
import type { Entry } from '../../ledger/record';
import { newId } from '../ids';
import { BATCH } from './limits';

interface Slot {
  time: number;
  offset: number;
  length: number;
}

/**
 * Keeps checked records on disk until the whole file has passed, so that memory holds only their
 * places, and what is added is what was checked, whatever happens to the file meanwhile.
 */
export class Spool {
  readonly #slots: Slot[] = [];
  #size = 0;

  private constructor(
    private readonly handle: FileHandle,
    private readonly folder: string,
  ) {}

  /** Its file loses its name at once, so not even a kill leaves a copy of the records behind. */
  static async open(folder: string): Promise<Spool> {
    const file = path.join(folder, `import-${newId()}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const handle = await open(file, 'ax+', 0o600);
    await rm(file);
    return new Spool(handle, folder);
  }

  get count(): number {
    return this.#slots.length;
  }

  async add(entries: Entry[]): Promise<void> {
    const buffers = entries.map((entry) => {
      const bytes = Buffer.from(JSON.stringify(entry));
      this.#slots.push({ time: entry.time, offset: this.#size, length: bytes.length });
      this.#size += bytes.length;
      return bytes;
    });
    await this.handle.appendFile(Buffer.concat(buffers)).catch((cause: unknown) => {
      const reason = codeOf(cause) === 'ENOSPC' ? 'the disk is full' : messageOf(cause);
      throw new Error(`Cannot keep the checked records in ${this.folder}: ${reason}.`, { cause });
    });
  }

  /** Oldest first, so every record comes after its causes. */
  async *batches(): AsyncGenerator<Entry[]> {
    let batch: Slot[] = [];
    let bytes = 0;
    for (const slot of this.#slots.sort((a, b) => a.time - b.time)) {
      batch.push(slot);
      bytes += slot.length;
      if (batch.length >= BATCH.records || bytes >= BATCH.bytes || slot === this.#slots.at(-1)) {
        yield await Promise.all(batch.map((each) => this.#read(each)));
        batch = [];
        bytes = 0;
      }
    }
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  async #read({ offset, length }: Slot): Promise<Entry> {
    const { buffer } = await this.handle.read(Buffer.alloc(length), 0, length, offset);
    return JSON.parse(buffer.toString()) as Entry;
  }
}
