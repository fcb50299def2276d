import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { codeOf, messageOf } from '../../common/errors';
import { PAGE_BYTES } from './format';

const CHECKSUM_BYTES = 4;

export function checksumsOf(bytes: Uint8Array): Buffer {
  const pages = bytes.length / PAGE_BYTES;
  const checksums = Buffer.alloc(pages * CHECKSUM_BYTES);
  for (let page = 0; page < pages; page++) {
    const content = bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES);
    checksums.writeUInt32BE(crc32(content), page * CHECKSUM_BYTES);
  }
  return checksums;
}

/** One file of a volume. It is kept open, so a reader still has it when the writer deletes it. */
export class VolumeCopy {
  readonly file: string;
  readonly pages: number;
  readonly #checksums: Buffer;
  #descriptor: number | undefined;

  constructor(file: string, checksums: Uint8Array) {
    this.file = file;
    this.pages = checksums.length / CHECKSUM_BYTES;
    this.#checksums = Buffer.from(checksums.buffer, checksums.byteOffset, checksums.length);
    this.reopen();
  }

  get isMissing(): boolean {
    return this.#descriptor === undefined;
  }

  /** Whether the file is there and of the right size, which takes no reading. */
  get looksWhole(): boolean {
    const descriptor = this.#descriptor;
    return descriptor !== undefined && fstatSync(descriptor).size === this.pages * PAGE_BYTES;
  }

  /** Fills `target` with a page, and answers whether that is as it was sealed. */
  read(page: number, target: Uint8Array): boolean {
    if (this.#descriptor === undefined) {
      return false;
    }
    try {
      return (
        readSync(this.#descriptor, target, 0, PAGE_BYTES, page * PAGE_BYTES) === PAGE_BYTES &&
        crc32(target) === this.#checksums.readUInt32BE(page * CHECKSUM_BYTES)
      );
    } catch {
      // A bad sector is damage like any other.
      return false;
    }
  }

  /** Reads all of the file. */
  badPages(): number[] {
    const scratch = Buffer.alloc(PAGE_BYTES);
    const pages = Array.from({ length: this.pages }, (_, page) => page);
    return pages.filter((page) => !this.read(page, scratch));
  }

  reopen(): void {
    this.close();
    try {
      this.#descriptor = openSync(this.file, 'r');
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') {
        throw new Error(`Cannot read ${this.file}: ${messageOf(error)}.`, { cause: error });
      }
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) {
      closeSync(this.#descriptor);
      this.#descriptor = undefined;
    }
  }
}
