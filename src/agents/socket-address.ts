import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** macOS allows 104 bytes with the closing zero, and Node cuts a longer path without a word. */
const MAX_SOCKET_PATH = 103;

export const SOCKET_NAME = 'socket';

/**
 * An address for a local socket in `folder`, which must be private to the user. `borrowed` is a
 * temporary folder, named with `prefix`, that had to be made because `folder` is too deep.
 */
export function chooseAddress(
  folder: string,
  prefix: string,
): { address: string; borrowed?: string } {
  if (process.platform === 'win32') {
    return { address: `\\\\.\\pipe\\${prefix}${randomBytes(16).toString('hex')}` };
  }
  if (fits(folder)) {
    return { address: path.join(folder, SOCKET_NAME) };
  }
  const temporary = fits(path.join(os.tmpdir(), `${prefix}XXXXXX`)) ? os.tmpdir() : '/tmp';
  const borrowed = mkdtempSync(path.join(temporary, prefix));
  return { address: path.join(borrowed, SOCKET_NAME), borrowed };
}

function fits(folder: string): boolean {
  return Buffer.byteLength(path.join(folder, SOCKET_NAME)) <= MAX_SOCKET_PATH;
}
