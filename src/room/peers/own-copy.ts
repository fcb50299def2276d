import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { pathBelow } from '../../policy/path-below';

/** Deeper paths are tried from this many parts before their end. */
const MOST_PARTS = 40;

/**
 * This folder's copy of a file that a member's conversation names. Their folder is not known, so it
 * is the longest ending of the path that exists here. No name or link leads outside `folder`.
 */
export async function ownCopyOf(name: string, folder: string): Promise<string | undefined> {
  const root = await realpath(folder);
  const parts = name.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  const plain = parts.slice(parts.findLastIndex(isNoName) + 1).slice(-MOST_PARTS);
  for (const index of plain.keys()) {
    const file = path.join(folder, ...plain.slice(index));
    const real = await realpath(file).catch(() => undefined);
    if (real !== undefined && pathBelow(root, real) !== undefined) {
      return file;
    }
  }
  return undefined;
}

/** Such as `..` or a drive. */
function isNoName(part: string): boolean {
  return part === '..' || part.endsWith(':');
}
