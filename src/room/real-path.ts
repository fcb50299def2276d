import { realpathSync } from 'node:fs';
import path from 'node:path';

/** Like `realpath`, but the end of the path need not exist yet. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}
