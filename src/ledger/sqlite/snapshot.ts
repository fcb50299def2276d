import { closeSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { attempt } from '../../common/attempt';
import type { Log } from '../../common/log';
import { keepAside, readIfPresent, replaceFile } from './files';
import {
  FORMAT,
  FORMAT_WITHOUT_VOLUMES,
  formatOf,
  layoutOf,
  refuseNewer,
  seemsNewer,
  withFormat,
} from './format';

/** A database file as found on disk. `fault` completes the sentence "The file …". */
export type Snapshot = { bytes: Buffer; fault?: undefined } | { bytes?: Buffer; fault: string };

/**
 * SQLite notices few flipped bytes, so the file carries a CRC-32 of all its other bytes. It sits
 * in the header's `application_id`, which SQLite leaves to us, and so travels with the file.
 */
const CHECKSUM_OFFSET = 68;
const CHECKSUM_BYTES = 4;
const CHUNK_BYTES = 256 * 1024;

export function readSnapshot(file: string, bytes = readIfPresent(file)): Snapshot {
  if (!bytes) {
    return { fault: 'is missing' };
  }
  if (bytes.length === 0) {
    return { bytes, fault: 'is empty' };
  }
  const format = formatOf(bytes);
  if (format === undefined) {
    return { bytes, fault: 'is damaged (it is not an SQLite database)' };
  }
  if (format > FORMAT && wasInKnownFormat(bytes)) {
    return { bytes, fault: 'is damaged (its format number has changed)' };
  }
  refuseNewer(file, format);
  if (!matchesChecksum(bytes)) {
    return { bytes, fault: 'is damaged, cut short or changed by another program (wrong checksum)' };
  }
  return { bytes };
}

/** So that a newer store is refused before even a lease is written. */
export async function refuseNewerStore(directory: string): Promise<void> {
  const { database } = layoutOf(directory);
  if (await seemsNewer(database)) {
    // It throws, unless the number is damage.
    readSnapshot(database);
  }
}

/** Replaces each of the files with the exported database, first setting aside a damaged one. */
export function writeSnapshots(files: string[], database: Uint8Array, log: Log): void {
  const bytes = Buffer.from(database.buffer, database.byteOffset, database.length);
  bytes.writeUInt32BE(checksum(bytes), CHECKSUM_OFFSET);
  for (const file of files) {
    const old = attempt(() => isIntact(file)) ? undefined : readSnapshot(file);
    if (old?.fault && old.bytes?.length) {
      log.warn(`The damaged ${file} is kept as ${keepAside(file, 'damaged', old.bytes)}.`);
    }
    replaceFile(file, bytes);
  }
}

/** Reads it in chunks, since two more copies in memory would be most of what a room takes. */
function isIntact(file: string): boolean {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(CHUNK_BYTES);
    const next = (): Buffer => buffer.subarray(0, readSync(descriptor, buffer));
    const start = next();
    refuseNewer(file, formatOf(start));
    const expected = start.readUInt32BE(CHECKSUM_OFFSET);
    let sum = checksum(start);
    for (let chunk = next(); chunk.length > 0; chunk = next()) {
      sum = crc32(chunk, sum);
    }
    return sum === expected;
  } finally {
    closeSync(descriptor);
  }
}

/** A wrong checksum alone proves nothing, since a newer format may keep its checksum otherwise. */
function wasInKnownFormat(bytes: Buffer): boolean {
  return [FORMAT_WITHOUT_VOLUMES, FORMAT].some((known) =>
    matchesChecksum(withFormat(bytes, known)),
  );
}

function matchesChecksum(bytes: Buffer): boolean {
  return bytes.readUInt32BE(CHECKSUM_OFFSET) === checksum(bytes);
}

function checksum(bytes: Buffer): number {
  const before = crc32(bytes.subarray(0, CHECKSUM_OFFSET));
  return crc32(bytes.subarray(CHECKSUM_OFFSET + CHECKSUM_BYTES), before);
}
