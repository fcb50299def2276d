import type { Dirent } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';

/** Bounds the time and memory that a home folder, opened by mistake, can take. */
const MOST_ENTRIES = 200_000;
const FOLDERS_AT_ONCE = 32;
/** The later file overrules the earlier, as in the editor's search. */
const IGNORE_FILES = ['.gitignore', '.ignore'];

export interface Exclusions {
  globs: string[];
  usesIgnoreFiles: boolean;
}

interface Folder {
  /** Its path from the root, ending in `/`. The root's own is empty. */
  prefix: string;
  /** The ignore files in force, nearest first. */
  layers: { prefix: string; rules: Ignore }[];
}

/**
 * The paths below `root`, shallow ones first, with `/` between their parts and after a folder's.
 * The editor's `findFiles` lists no folders and reads no ignore files. Links are not followed,
 * and git's global ignore list is not read.
 */
export async function listFiles(root: string, exclusions: Exclusions): Promise<string[]> {
  const globs = exclusions.globs.map((glob) => glob.replace(/\/$/, '')).filter(Boolean);
  const isExcluded = picomatch(['**/.git', ...globs], { dot: true, nonegate: true });
  const found: string[] = [];
  const waiting: Folder[] = [{ prefix: '', layers: [] }];

  while (waiting.length > 0 && found.length < MOST_ENTRIES) {
    const batch = waiting.splice(0, FOLDERS_AT_ONCE);
    const opened = await Promise.all(batch.map((folder) => open(root, folder, exclusions)));
    for (const { prefix, layers, entries } of opened) {
      for (const entry of entries) {
        const name = `${prefix}${entry.name}`;
        const listed = entry.isDirectory() ? `${name}/` : name;
        if (isExcluded(name) || isIgnored(listed, layers)) {
          continue;
        }
        found.push(listed);
        if (entry.isDirectory()) {
          waiting.push({ prefix: listed, layers });
        }
      }
    }
  }
  return found;
}

/** A folder or an ignore file that cannot be read counts as empty. */
async function open(
  root: string,
  { prefix, layers }: Folder,
  { usesIgnoreFiles }: Exclusions,
): Promise<Folder & { entries: Dirent[] }> {
  const folder = path.join(root, prefix);
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = IGNORE_FILES.filter((name) =>
    entries.some((entry) => entry.name === name && entry.isFile()),
  );
  if (!usesIgnoreFiles || names.length === 0) {
    return { prefix, layers, entries };
  }
  const rules = ignore({ allowRelativePaths: true });
  for (const name of names) {
    rules.add(await readFile(path.join(folder, name), 'utf8').catch(() => ''));
  }
  return { prefix, layers: [{ prefix, rules }, ...layers], entries };
}

function isIgnored(listed: string, layers: Folder['layers']): boolean {
  for (const { prefix, rules } of layers) {
    const { ignored, unignored } = rules.test(listed.slice(prefix.length));
    if (ignored || unignored) {
      return ignored;
    }
  }
  return false;
}
