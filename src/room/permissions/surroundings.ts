import { statSync, type Dirent } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import os from 'node:os';
import type { FolderEntry, Surroundings } from '../../policy/surroundings';
import type { RoomOptions } from '../client';
import { realPath } from './real-path';
import { loadShellParser } from './shell-parser';
import { trackedFiles, untrackedFiles } from './tracked-files';

/** The real machine, as the policy sees it. */
export function surroundingsOf({
  folder,
  home,
  dist,
  env,
}: Pick<RoomOptions, 'folder' | 'home' | 'dist' | 'env'>): Surroundings {
  return {
    folder,
    home: (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? os.homedir(),
    quipuHome: home,
    environments: [env],
    realPath: (file) => realPath(file),
    typeOf,
    list,
    readText: async (file) => (typeOf(file) === 'file' ? readText(file) : undefined),
    trackedFiles: (inside, which) => trackedFiles(inside, which, env),
    untrackedFiles: (inside, which) => untrackedFiles(inside, which, env),
    shellParser: () => loadShellParser(dist),
  };
}

/** A device or a pipe is neither, so that nothing here waits on one. */
function typeOf(file: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      return 'folder';
    }
    return stats?.isFile() ? 'file' : undefined;
  } catch {
    return undefined;
  }
}

async function list(folder: string): Promise<FolderEntry[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.map((entry) => ({ name: entry.name, type: entryType(entry) }));
}

function entryType(entry: Dirent): FolderEntry['type'] {
  if (entry.isSymbolicLink()) {
    return 'link';
  }
  return entry.isDirectory() ? 'folder' : 'file';
}

function readText(file: string): Promise<string | undefined> {
  return readFile(file, 'utf8').catch(() => undefined);
}
