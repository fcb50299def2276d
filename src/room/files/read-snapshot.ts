import { lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../common/errors';
import { ABSENT, LARGEST_KEPT_BYTES, type Snapshot } from '../../ledger/files/snapshot';

const MISSING: unknown[] = ['ENOENT', 'ENOTDIR'];

/** Synchronous, so that nothing in this process comes between a look and what is done about it. */
export function readSnapshot(file: string): Snapshot {
  try {
    const stats = lstatSync(file);
    // Behind a link that has replaced its folder lies some other file.
    const folder = path.dirname(file);
    if (realpathSync.native(folder).toLowerCase() !== folder.toLowerCase()) {
      return ABSENT;
    }
    if (stats.isSymbolicLink()) {
      return { type: 'link', target: readlinkSync(file) };
    }
    if (!stats.isFile()) {
      return ABSENT;
    }
    const mode = stats.mode & 0o7777;
    return stats.size > LARGEST_KEPT_BYTES
      ? { type: 'huge', stamp: `${stats.size}@${stats.mtimeMs}`, mode }
      : { type: 'file', bytes: readFileSync(file), mode };
  } catch (error) {
    if (MISSING.includes(codeOf(error))) {
      return ABSENT;
    }
    throw error;
  }
}
