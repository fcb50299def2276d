import { open, readFile, type FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { PRIVATE_FILE } from '../../ledger/sqlite/files';

const NEWLINE = 10;

interface Content {
  /** With its newline. */
  firstLine: Buffer;
  label: string;
  value: unknown;
}

/** What the file held a moment ago. It counts only if the file still has the same first line. */
export type ReadAhead = Promise<Content | undefined>;

/** Parsing takes long, and needs nothing of the store, so it can be done while that opens. */
export function readAhead(file: string): ReadAhead {
  return readFile(file)
    .then(parse)
    .catch(() => undefined);
}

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
    private readonly ahead: ReadAhead | undefined,
  ) {}

  static async open(file: string, label: string, ahead?: ReadAhead): Promise<CacheFile> {
    // Windows cannot truncate a file that is open for appending.
    const handle = await open(file, 'r+').catch(() => open(file, 'w+', PRIVATE_FILE));
    return new CacheFile(handle, label, ahead);
  }

  /** Undefined if it is empty, damaged or has another label. */
  async read(): Promise<unknown> {
    const earlier = await this.ahead;
    const isUnchanged = earlier !== undefined && (await this.#startsWith(earlier.firstLine));
    const content = isUnchanged ? earlier : parse(await this.handle.readFile());
    return content?.label === this.label ? content.value : undefined;
  }

  /** It is not synced: the checksum shows a write that a crash has cut short. */
  async write(value: unknown): Promise<void> {
    const body = Buffer.from(JSON.stringify(value));
    await this.handle.truncate();
    await this.handle.writev([Buffer.from(`${this.label}${checksumOf(body)}`), body], 0);
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  async #startsWith(line: Buffer): Promise<boolean> {
    const { buffer } = await this.handle.read(Buffer.alloc(line.length), 0, line.length, 0);
    return buffer.equals(line);
  }
}

function parse(bytes: Buffer): Content | undefined {
  const start = bytes.indexOf(NEWLINE) + 1;
  const [firstLine, body] = [bytes.subarray(0, start), bytes.subarray(start)];
  const [text, checksum] = [firstLine.toString(), checksumOf(body)];
  return text.endsWith(checksum)
    ? { firstLine, label: text.slice(0, -checksum.length), value: JSON.parse(body.toString()) }
    : undefined;
}

/** As it ends the first line. */
function checksumOf(body: Buffer): string {
  return ` ${crc32(body)}\n`;
}
