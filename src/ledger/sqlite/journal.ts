import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { attempt } from '../../common/attempt';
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
/** Each is reported, and a file of nothing but line breaks would have millions. */
const MOST_DAMAGED_LINES = 1000;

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
    const content: JournalContent = {
      batches: [],
      damagedLines: [],
      isTerminated: bytes.at(-1) === NEWLINE,
      size: bytes.length,
    };
    for (const { line, number, isLast } of linesOf(bytes)) {
      // The last byte is passed over too, since it may be a damaged newline.
      const value = decode(line) ?? decode(line.subarray(0, -1));
      if (Array.isArray(value)) {
        content.batches.push(value);
      } else if (value) {
        refuseNewer(this.#file, value.format);
        content.header = value;
      } else if (isLast) {
        content.torn = line;
      } else if (content.damagedLines.push(number) > MOST_DAMAGED_LINES) {
        throw new Error(
          `${this.#file} has more than ${MOST_DAMAGED_LINES.toLocaleString('en')} damaged lines. ` +
            'Nothing was changed. Restore it from a backup, or move it away to go on without ' +
            'the records that were saved last.',
        );
      }
    }
    return content;
  }

  /** Answers with the size of the journal once the batch is on disk. */
  append(batch: PackedEntry[], json = JSON.stringify(batch)): number {
    return writing(this.#file, () => {
      // Opened each time, so that a deleted journal is an error and not a write into the void.
      const descriptor = openSync(this.#file, 'r+');
      try {
        return this.#appendTo(descriptor, encode(json));
      } finally {
        closeSync(descriptor);
      }
    });
  }

  /** Empties the journal. Call it only once a database with `follows` records is on disk. */
  restart(header: Header): void {
    replaceFile(this.#file, encode(JSON.stringify(header)));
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

function encode(json: string): Buffer {
  return Buffer.from(`${checksum(json)} ${json}\n`);
}

function decode(line: Buffer): Header | PackedEntry[] | undefined {
  // An editor in which a damaged line was deleted may have added a byte order mark.
  const text = line.toString().trim();
  const json = text.slice(CHECKSUM_DIGITS + 1);
  const isIntact = json !== '' && text.startsWith(`${checksum(json)} `);
  const value = isIntact ? attempt((): unknown => JSON.parse(json)) : undefined;
  return isHeader(value) || isBatch(value) ? value : undefined;
}

function isHeader(value: unknown): value is Header {
  return typeof (value as Partial<Header> | null | undefined)?.format === 'number';
}

function isBatch(value: unknown): value is PackedEntry[] {
  const isEntry = (each: Partial<PackedEntry> | null): boolean => typeof each?.hash === 'string';
  return Array.isArray(value) && value.every(isEntry);
}

function checksum(json: string): string {
  return crc32(json).toString(16).padStart(CHECKSUM_DIGITS, '0');
}

/** Each line keeps its newline. */
function* linesOf(bytes: Buffer): Generator<{ line: Buffer; number: number; isLast: boolean }> {
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline === -1 ? bytes.length : newline + 1;
    yield { line: bytes.subarray(start, end), number, isLast: end === bytes.length };
    start = end;
  }
}
