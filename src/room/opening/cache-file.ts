import { open, type FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { PRIVATE_FILE } from '../../ledger/sqlite/files';

const NEWLINE = 10;

/**
 * A file of JSON under a first line with its label and checksum.
 *
 * The store deletes it before a record changes in place. It is held open from before the first read
 * of the ledger, so what is written after such a change goes to a file that has no name any more.
 */
export class CacheFile {
  private constructor(
    private readonly handle: FileHandle,
    private readonly label: string,
  ) {}

  static async open(file: string, label: string): Promise<CacheFile> {
    // Windows cannot truncate a file that is open for appending.
    const handle = await open(file, 'r+').catch(() => open(file, 'w+', PRIVATE_FILE));
    return new CacheFile(handle, label);
  }

  /** Undefined if it is empty, damaged or has another label. */
  async read(): Promise<unknown> {
    const bytes = await this.handle.readFile();
    const start = bytes.indexOf(NEWLINE) + 1;
    const body = bytes.subarray(start);
    const isSound = bytes.toString('utf8', 0, start) === this.#firstLine(body);
    return isSound ? JSON.parse(body.toString()) : undefined;
  }

  /** It is not synced: the checksum shows a write that a crash has cut short. */
  async write(content: unknown): Promise<void> {
    const body = Buffer.from(JSON.stringify(content));
    await this.handle.truncate();
    await this.handle.writev([Buffer.from(this.#firstLine(body)), body], 0);
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  #firstLine(body: Buffer): string {
    return `${this.label} ${crc32(body)}\n`;
  }
}
