import { once } from 'node:events';
import { statSync } from 'node:fs';
import path from 'node:path';
import { watch } from 'chokidar';
import { realPath } from '../../room/permissions/real-path';
import { filesIn, foldersIn } from '../format/find-rigs';

const POLL_MS = 500;
const SECOND_LOOK_MS = 200;
const GONE = '';

export interface FolderListener {
  skips: (file: string) => boolean;
  /** For each path that is there at first, and then for each that may have changed. */
  onPath: (file: string) => void;
  /** Changes go unheard from now on, until the watch is closed and another is opened. */
  onStale: () => void;
  onError: (error: unknown) => void;
}

export interface FolderWatch {
  close: () => Promise<void>;
}

/**
 * Watches a folder, which need not exist. Chokidar alone goes deaf to a file or a folder that is
 * removed and at once made again, as by git, and misses what is put in a folder while it lists it.
 */
export async function watchFolder(folder: string, listener: FolderListener): Promise<FolderWatch> {
  const real = realPath(folder);
  const root = identityOf(folder);
  const folders = new Map<string, string>();
  let isLive = true;

  const named = (file: string): string => path.join(folder, path.relative(real, file));
  const skips = (file: string): boolean => named(file) !== folder && listener.skips(named(file));

  function giveUp(): void {
    if (isLive) {
      isLive = false;
      listener.onStale();
    }
  }

  function hear(file: string): void {
    if (!isLive || skips(file)) {
      return;
    }
    const known = folders.get(file);
    if (known !== undefined && ![known, GONE].includes(identityOf(file))) {
      giveUp();
    }
    listener.onPath(named(file));
  }

  function lookAgain(added: string): void {
    filesIn(added).forEach((name) => hear(path.join(added, name)));
    const inner = foldersIn(added).map((name) => path.join(added, name));
    if (inner.some((each) => !folders.has(each) && !skips(each) && realPath(each) === each)) {
      giveUp();
    }
  }

  // Its own handling of atomic saves knows fewer of them.
  const watcher = watch([], { ignored: skips, followSymlinks: false, atomic: false })
    .on('error', listener.onError)
    .on('addDir', (added) => folders.set(added, identityOf(added)))
    .on('unlinkDir', (removed) => folders.delete(removed))
    .on('all', (_event, file) => hear(file))
    .on('raw', (_event, name, details) => {
      const { watchedPath } = details as { watchedPath: string };
      if (name && folders.has(watchedPath)) {
        hear(path.join(watchedPath, name));
      }
    });
  if (root !== GONE) {
    await once(watcher.add(real), 'ready').catch(() => undefined);
  }
  watcher.on('addDir', (added) => setTimeout(() => lookAgain(added), SECOND_LOOK_MS).unref());
  const poll = setInterval(() => identityOf(folder) === root || giveUp(), POLL_MS);

  return {
    close() {
      isLive = false;
      clearInterval(poll);
      return watcher.close();
    },
  };
}

/** With its birth, since a new folder may get the inode of the one that it replaces. */
function identityOf(folder: string): string {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return `${ino}@${birthtimeMs}`;
  } catch {
    return GONE;
  }
}
