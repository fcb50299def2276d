import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';

export const DEFAULT_RIG = 'rig';

export function isRigName(name: string): boolean {
  return name === DEFAULT_RIG || name.endsWith('-rig');
}

/** The folders of a project that are rigs by their names. */
export function findRigs(root: string): string[] {
  return foldersIn(root).filter(isRigName);
}

/** The rig that is meant when none is named: the only named one, or else `rig`. */
export function defaultRig(names: string[]): string | undefined {
  const named = names.filter((name) => name !== DEFAULT_RIG);
  return named.length > 1 ? undefined : (named[0] ?? names[0]);
}

/** The name of the rig to use. Throws if there is no such rig, or several to choose from. */
export function chooseRig(root: string, wanted?: string): string {
  const names = findRigs(root);
  const name = wanted?.replace(/^\.[\\/]|[\\/]$/g, '') ?? defaultRig(names);
  if (name !== undefined && foldersIn(root).includes(name)) {
    return name;
  }
  if (names.length === 0) {
    throw new Error(`${root} has no rig: no folder "${wanted ?? DEFAULT_RIG}", nor a "*-rig".`);
  }
  const trouble = name === undefined ? 'several rigs' : `no rig "${name}"`;
  throw new Error(`${root} has ${trouble}. Name one of ${names.join(', ')}.`);
}

export function foldersIn(folder: string): string[] {
  return namesIn(folder, 'isDirectory');
}

export function filesIn(folder: string): string[] {
  return namesIn(folder, 'isFile');
}

/** Sorted, and through links. None if the folder cannot be listed. */
function namesIn(folder: string, test: 'isDirectory' | 'isFile'): string[] {
  const follow = (name: string): boolean =>
    existsSync(path.join(folder, name)) && statSync(path.join(folder, name))[test]();
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => (entry.isSymbolicLink() ? follow(entry.name) : entry[test]()))
      .map(({ name }) => name)
      .sort();
  } catch {
    return [];
  }
}
