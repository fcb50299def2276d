import path from 'node:path';
import type { Surroundings } from '../surroundings';

/** Git passes over an empty `.git` folder, such as Codex's sandbox leaves in the temporary one. */
export function isTopOfRepository(folder: string, { typeOf }: Surroundings): boolean {
  const git = path.join(folder, '.git');
  return typeOf(git) === 'file' || typeOf(path.join(git, 'HEAD')) === 'file';
}

/** The folder that holds `.git`, at or above the real folder `folder`. */
export function topOfRepository(folder: string, surroundings: Surroundings): string | undefined {
  if (isTopOfRepository(folder, surroundings)) {
    return folder;
  }
  const parent = path.dirname(folder);
  return parent === folder ? undefined : topOfRepository(parent, surroundings);
}
