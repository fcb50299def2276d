import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../common/attempt';
import { replaceFile } from '../../ledger/sqlite/files';

/** Which folder a room is for, since the name of its storage has only a hash of that. */
export interface Label {
  /** The real path. */
  folder: string;
  /** Stays the same when the folder is renamed, or mounted elsewhere. */
  stamp?: string;
}

export function labelOf(folder: string): Label {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  // A file system gives a freed number out again, and some have no numbers at all.
  const stamp = ino === 0n ? undefined : `${ino}@${birthtimeNs}`;
  return { folder: realpathSync.native(folder), stamp };
}

/** Undefined if it is damaged, or the room was last open before rooms had labels. */
export function readLabel(storage: string): Label | undefined {
  const text = attempt(() => readFileSync(fileIn(storage), 'utf8')) ?? '';
  const { folder, stamp } = attempt(() => JSON.parse(text) as Record<string, unknown>) ?? {};
  return typeof folder === 'string'
    ? { folder, stamp: typeof stamp === 'string' ? stamp : undefined }
    : undefined;
}

/** Only the process that has the lease may call this. A room works without, as on a full disk. */
export function tryLabelling(storage: string, folder: string): void {
  attempt(() => {
    const label = labelOf(folder);
    if (!isDeepStrictEqual(readLabel(storage), label)) {
      replaceFile(fileIn(storage), `${JSON.stringify(label)}\n`);
    }
  });
}

function fileIn(storage: string): string {
  return path.join(storage, 'room.json');
}
