import { readFileSync, statSync, utimesSync } from 'node:fs';
import { attempt } from '../../common/attempt';
import { LONGEST_TEXT_BYTES } from '../../ledger/files/content';

const LONG_AGO = new Date(0);

/** Undefined for a file that is missing, unreadable, or too long to merge by line. */
export function readBytes(file: string): Buffer | undefined {
  return attempt(() => (statSync(file).size > LONGEST_TEXT_BYTES ? undefined : readFileSync(file)));
}

/**
 * VS Code refuses to save over a file that is newer than the one it loaded, and cannot be told of a
 * merge. So this makes the file look old, but only if it holds one of the versions that the editor
 * `covers`. Answers with a function that takes that back, unless the file was written meanwhile.
 */
export function backdate(file: string, covers: Buffer[]): () => void {
  const before = covers.length > 0 ? attempt(() => statSync(file)) : undefined;
  const bytes = before && readBytes(file);
  if (!bytes || !covers.some((covered) => covered.equals(bytes))) {
    return () => undefined;
  }
  attempt(() => utimesSync(file, before.atime, LONG_AGO));
  return () => {
    attempt(() => {
      if (statSync(file).mtimeMs === LONG_AGO.getTime()) {
        utimesSync(file, before.atime, before.mtime);
      }
    });
  };
}
