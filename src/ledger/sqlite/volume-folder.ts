import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';
import { makeFolder, replaceFile } from './files';
import { isStray, remove } from './scrub';
import type { Summary } from './summary';
import { checksumsOf } from './volume-copy';
import { filesOfVolume } from './volume-files';
import type { Listing } from './volume-list';

const VOLUME_FILE = /^\d+-(?<lastSeq>\d+)-[0-9a-f]{8}\.(sqlite|spare)(?<draft>\.draft)?$/;
const SEQ_DIGITS = 9;

/** Writes both copies under a new name, so that no file is replaced that a reader may have open. */
export function writeVolume(folder: string, summary: Summary, bytes: Uint8Array): Listing {
  const range = [summary.firstSeq, summary.lastSeq].map((seq) =>
    String(seq).padStart(SEQ_DIGITS, '0'),
  );
  const name = [...range, randomBytes(4).toString('hex')].join('-');
  const files = filesOfVolume(folder, name);
  makeFolder(folder);
  try {
    files.forEach((file) => replaceFile(file, bytes));
  } catch (error) {
    // On a full disk the journal needs the space more.
    attempt(() => remove(files));
    throw error;
  }
  return { ...summary, name, checksums: checksumsOf(bytes) };
}

/** The files of volumes, listed or not, each with the last record that its name claims. */
export function volumesOnDisk(folder: string): { file: string; lastSeq: number }[] {
  return namesIn(folder).flatMap((name) => {
    const groups = VOLUME_FILE.exec(name)?.groups;
    return groups && !groups.draft
      ? { file: path.join(folder, name), lastSeq: Number(groups.lastSeq) }
      : [];
  });
}

/**
 * Deletes earlier versions of volumes and what a crash left, and after an erasure also what was set
 * aside. Call it only once both copies of the database have these listings.
 */
export function removeUnlisted(folder: string, listings: Listing[], isErasing: boolean): void {
  const listed = new Set(listings.flatMap(({ name }) => filesOfVolume(folder, name)));
  const files = namesIn(folder)
    .filter((name) => VOLUME_FILE.test(name) || (isErasing && isStray(name)))
    .map((name) => path.join(folder, name));
  remove(files.filter((file) => !listed.has(file)));
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
