import path from 'node:path';
import { pathBelow } from '../path-below';
import type { FolderEntry, Surroundings } from '../surroundings';
import { Ignores } from './ignores';
import type { Search } from './search';

/** A file or folder that a search comes to, by the name it would use and by its real one. */
export interface Reached {
  file: string;
  real: string;
  isFolder: boolean;
  isLink: boolean;
}

/** All that a search of the folder `root` would open. */
export function reach(
  search: Search,
  root: string,
  surroundings: Surroundings,
): AsyncGenerator<Reached> {
  return search.tracked ? tracked(search, root, surroundings) : walk(search, root, surroundings);
}

async function* tracked(
  { filter, tracked: which = 'all' }: Search,
  root: string,
  surroundings: Surroundings,
): AsyncGenerator<Reached> {
  for (const file of await surroundings.trackedFiles(root, which)) {
    if (filter?.(pathBelow(root, file) ?? '', false) !== 'skip') {
      yield { file, real: file, isFolder: false, isLink: false };
    }
  }
}

async function* walk(
  search: Search,
  root: string,
  surroundings: Surroundings,
): AsyncGenerator<Reached> {
  const first = await Ignores.at(root, search.ignoreFiles ?? [], surroundings);
  const folders = [{ folder: root, realFolder: root, ignores: first }];
  // Links can lead in a circle.
  const linkedFolders = new Set([root]);

  for (const { folder, realFolder, ignores } of folders) {
    for (const entry of await surroundings.list(folder)) {
      const found = resolve(entry, folder, realFolder, surroundings);
      const isOpened =
        (!found.isLink || search.followsLinks) && isTaken(search, root, found, ignores);
      if (!isOpened || (found.isLink && linkedFolders.has(found.real))) {
        continue;
      }
      yield found;
      if (found.isFolder) {
        if (found.isLink) {
          linkedFolders.add(found.real);
        }
        const inner = await ignores.enter(found.file);
        folders.push({ folder: found.file, realFolder: found.real, ignores: inner });
      }
    }
  }
}

function resolve(
  { name, type }: FolderEntry,
  folder: string,
  realFolder: string,
  { realPath, typeOf }: Surroundings,
): Reached {
  const file = path.join(folder, name);
  return type === 'link'
    ? { file, real: realPath(file), isFolder: typeOf(file) === 'folder', isLink: true }
    : { file, real: path.join(realFolder, name), isFolder: type === 'folder', isLink: false };
}

function isTaken(search: Search, root: string, found: Reached, ignores: Ignores): boolean {
  const { file, isFolder } = found;
  const verdict =
    search.filter?.(pathBelow(root, file) ?? '', isFolder) ?? ignores.verdictOn(file, isFolder);
  return verdict
    ? verdict === 'take'
    : !(search.skipsHidden && path.basename(file).startsWith('.'));
}
