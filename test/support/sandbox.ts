import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = path.resolve(__dirname, '../..');
export const DIST = path.join(ROOT, 'dist');

/** Of the test that is running. */
const folders: string[] = [];

/**
 * An empty folder that is removed when the test has finished. Clean-ups run in reverse, so all go
 * with the first: by then a room has closed, and its agents no longer write to a later one.
 */
export function tempFolder(): string {
  if (folders.length === 0) {
    onTestFinished(removeFolders);
  }
  const folder = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'quipu-')));
  folders.push(folder);
  return folder;
}

function removeFolders(): void {
  for (const folder of folders.splice(0)) {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
