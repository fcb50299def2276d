import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { readIfPresent, replaceFile, writing } from './files';
import { refuseNewer } from './format';
import type { PackedEntry } from './patches';

interface Header {
  format: number;
  /** How many records the database had when the journal began. */
  follows: number;
}

export interface JournalContent {
  /** Absent if the file is missing or has lost its first line. */
  header?: Header;
  batches: PackedEntry[][];
  /** The numbers of the lines, other than the last, that fail their checksum. */
  damagedLines: number[];
  /** The last line if it fails its checksum, as it does when a crash cuts a write short. */
  torn?: Buffer;
  isTerminated: boolean;
  size: number;
}

const NEWLINE = 0x0a;
const CHECKSUM_DIGITS = 8;

/**
 * What was appended since the last checkpoint. Each line is a CRC-32, a space and JSON: first the
 * header, then one batch a line, which is what makes a batch all or nothing.
 */
export class Journal {
  readonly #file: string;
  /** Where the last good line ends, while the rest of a failed write may still follow it. */
  #goodSize: number | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  read(): JournalContent {
    const bytes = readIfPresent(this.#file) ?? Buffer.alloc(0);
    const lines = splitLines(bytes);
    const content: JournalContent = {
      batches: [],
      damagedLines: [],
      isTerminated: bytes.at(-1) === NEWLINE,
      size: bytes.length,
    };
    for (const [index, line] of lines.entries()) {
      // The last byte is passed over too, since it may be a damaged newline.
      const value = decode(line) ?? decode(line.subarray(0, -1));
      if (Array.isArray(value)) {
        content.batches.push(value);
      } else if (value) {
        refuseNewer(this.#file, value.format);
        content.header = value;
      } else if (index === lines.length - 1) {
        content.torn = line;
      } else {
        content.damagedLines.push(index + 1);
      }
    }
    return content;
  }

  /** Answers with the size of the journal once the batch is on disk. */
  append(batch: PackedEntry[]): number {
    return writing(this.#file, () => {
      // Opened each time, so that a deleted journal is an error and not a write into the void.
      const descriptor = openSync(this.#file, 'r+');
      try {
        return this.#appendTo(descriptor, encode(batch));
      } finally {
        closeSync(descriptor);
      }
    });
  }

  /** Empties the journal. Call it only once a database with `follows` records is on disk. */
  restart(header: Header): void {
    replaceFile(this.#file, encode(header));
  }

  #appendTo(descriptor: number, line: Buffer): number {
    this.#cutBack(descriptor);
    const start = fstatSync(descriptor).size;
    try {
      for (let done = 0; done < line.length;) {
        done += writeSync(descriptor, line, done, line.length - done, start + done);
      }
      fdatasyncSync(descriptor);
      return start + line.length;
    } catch (error) {
      this.#goodSize = start;
      this.#cutBack(descriptor);
      throw error;
    }
  }

  #cutBack(descriptor: number): void {
    if (this.#goodSize !== undefined && this.#goodSize < fstatSync(descriptor).size) {
      ftruncateSync(descriptor, this.#goodSize);
    }
    this.#goodSize = undefined;
  }
}

function encode(value: Header | PackedEntry[]): Buffer {
  const json = JSON.stringify(value);
  return Buffer.from(`${checksum(json)} ${json}\n`);
}

function decode(line: Buffer): Header | PackedEntry[] | undefined {
  const text = line.toString().trimEnd();
  const json = text.slice(CHECKSUM_DIGITS + 1);
  const isIntact = json !== '' && text.startsWith(`${checksum(json)} `);
  return isIntact ? (JSON.parse(json) as Header | PackedEntry[]) : undefined;
}

function checksum(json: string): string {
  return crc32(json).toString(16).padStart(CHECKSUM_DIGITS, '0');
}

/** Each line keeps its newline. */
function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline === -1 ? bytes.length : newline + 1;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}
