import { open } from 'node:fs/promises';
import path from 'node:path';

/** The version of all the files of a store. It is the database's `user_version`. */
export const FORMAT = 2;
/** A store stays in this one until its first volume is sealed, since nothing else differs. */
export const FORMAT_WITHOUT_VOLUMES = 1;

/** SQLite's default. It never reads across two pages at once. */
export const PAGE_BYTES = 4096;

const SQLITE_MAGIC = 'SQLite format 3\0';
const SQLITE_HEADER_BYTES = 100;
const USER_VERSION_OFFSET = 60;

export interface Layout {
  database: string;
  /** A second copy of the database, from which a damaged one is restored. */
  spare: string;
  journal: string;
  patches: string;
  volumes: string;
  /** The index of words, which is a cache. */
  words: string;
  /** Empty, and there only while erased content may be left in the other files. */
  erasing: string;
  /** The room's cache of what it has folded. It can catch up on new entries, but not on changed ones. */
  folds: string;
}

export function layoutOf(directory: string): Layout {
  return {
    database: path.join(directory, 'ledger.sqlite'),
    spare: path.join(directory, 'spare.sqlite'),
    journal: path.join(directory, 'journal'),
    patches: path.join(directory, 'patches'),
    volumes: path.join(directory, 'volumes'),
    words: path.join(directory, 'words'),
    erasing: path.join(directory, 'erasing'),
    folds: path.join(directory, 'folds'),
  };
}

/** Undefined when the bytes do not start like an SQLite file. */
export function formatOf(bytes: Buffer): number | undefined {
  const isSqlite =
    bytes.length >= SQLITE_HEADER_BYTES &&
    bytes.toString('latin1', 0, SQLITE_MAGIC.length) === SQLITE_MAGIC;
  return isSqlite ? bytes.readUInt32BE(USER_VERSION_OFFSET) : undefined;
}

/** A copy of the database that differs only in its format number. */
export function withFormat(bytes: Buffer, format: number): Buffer {
  const copy = Buffer.from(bytes);
  copy.writeUInt32BE(format, USER_VERSION_OFFSET);
  return copy;
}

export function refuseNewer(file: string, format: number | undefined): void {
  if (format !== undefined && format > FORMAT) {
    throw new Error(
      `${file} is in format ${format}, and this version of Quipu reads up to format ${FORMAT}. ` +
        'It was left untouched. Update Quipu to open it. If no newer Quipu has used it, it is ' +
        'damaged: move it away, and it is rebuilt from its second copy.',
    );
  }
}

/** Looks at the header alone. */
export async function seemsNewer(database: string): Promise<boolean> {
  // Whatever keeps the header from being read is reported when the store is loaded.
  const header = await readHeader(database).catch(() => undefined);
  return ((header && formatOf(header)) ?? 0) > FORMAT;
}

async function readHeader(file: string): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(SQLITE_HEADER_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}
