import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Hash } from '../record';
import { syncFolder, writing } from './files';
import { layoutOf, type Layout } from './format';

const SET_ASIDE = /\.(torn|damaged)-[^.]*(\.\d+Z)?$/;

/** The files that recovery has set aside. Nothing can tell for sure what they hold. */
export function setAsideIn(directory: string): string[] {
  const layout = layoutOf(directory);
  const volumes = existsSync(layout.volumes) ? [layout.volumes] : [];
  return [directory, ...volumes, ...patchFolders(layout)]
    .flatMap(filesIn)
    .filter((file) => SET_ASIDE.test(file));
}

/** A file that was set aside, or whose writing was cut short. */
export function isStray(file: string): boolean {
  return SET_ASIDE.test(file) || file.endsWith('.draft');
}

/** Deletes each file that may hold erased content and that the store can do without. */
export function removeStrays(layout: Layout, patchesInUse: Hash[]): void {
  const directory = path.dirname(layout.database);
  const needed = new Set(patchesInUse.map((hash) => `${hash}.json`));
  remove(filesIn(directory).filter(isStray));
  for (const folder of patchFolders(layout)) {
    // That includes the patches of appends that failed, which no record names.
    remove(filesIn(folder).filter((file) => !needed.has(path.basename(file))));
  }
}

/** The files are in one folder, and are gone for good when this returns. */
export function remove(files: string[]): void {
  files.forEach((file) => writing(file, () => rmSync(file, { force: true })));
  if (files[0] !== undefined) {
    syncFolder(path.dirname(files[0]));
  }
}

/** Likewise, with all that is in it. */
export function removeFolder(folder: string): void {
  if (existsSync(folder)) {
    writing(folder, () => rmSync(folder, { recursive: true, force: true }));
    syncFolder(path.dirname(folder));
  }
}

function patchFolders({ patches }: Layout): string[] {
  const entries = existsSync(patches) ? readdirSync(patches, { withFileTypes: true }) : [];
  return entries.filter((each) => each.isDirectory()).map(({ name }) => path.join(patches, name));
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((each) => each.isFile()).map(({ name }) => path.join(folder, name));
}
