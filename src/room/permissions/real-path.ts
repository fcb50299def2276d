import { readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** As many as Linux follows before it takes them for a circle. */
const MOST_LINKS = 40;

/** Like `realpath`, but the end of the path need not exist yet, nor what a link points to. */
export function realPath(file: string, linksLeft = MOST_LINKS): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    if (parent === file) {
      return file;
    }
    const realParent = realPath(parent, linksLeft);
    const joined = path.join(realParent, path.basename(file));
    // Writing to a link that leads nowhere creates its target.
    const target = linksLeft > 0 ? targetOf(joined) : undefined;
    if (target === undefined) {
      return joined;
    }
    return realPath(
      path.isAbsolute(target) ? target : realParent + path.sep + target,
      linksLeft - 1,
    );
  }
}

function targetOf(link: string): string | undefined {
  try {
    return readlinkSync(link);
  } catch {
    return undefined;
  }
}
