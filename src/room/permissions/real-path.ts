import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';

/** As many as Linux follows before it takes them for a circle. */
const MOST_LINKS = 40;

/** Like `realpath`, but the end of the path need not exist yet, nor what a link points to. */
export function realPath(file: string, linksLeft = MOST_LINKS): string {
  const parent = path.dirname(file);
  const existing = realPathOfExisting(file);
  if (existing !== undefined || parent === file) {
    return existing ?? file;
  }
  const realParent = realPath(parent, linksLeft);
  const joined = path.join(realParent, path.basename(file));
  // Writing to a link that leads nowhere creates its target.
  const target = linksLeft > 0 ? targetOf(joined) : undefined;
  if (target === undefined) {
    return joined;
  }
  return realPath(path.isAbsolute(target) ? target : realParent + path.sep + target, linksLeft - 1);
}

// Both look before they ask, because most of these paths are missing and an exception is slow.

function realPathOfExisting(file: string): string | undefined {
  return attempt(() => (existsSync(file) ? realpathSync.native(file) : undefined));
}

function targetOf(link: string): string | undefined {
  return attempt(() => {
    const isLink = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? readlinkSync(link) : undefined;
  });
}
