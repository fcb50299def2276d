import path from 'node:path';
import { pathBelow } from '../../path-below';
import type { Surroundings } from '../../surroundings';
import { locate } from '../command';

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

/**
 * What an allow knows a program by: its bare name if it comes from PATH or a system folder, and
 * otherwise its path, from the agent's folder if it lies there. Undefined if that cannot be told.
 */
export function identityOf(
  program: string,
  cwd: string | undefined,
  { folder }: Surroundings,
): string | undefined {
  if (!/[\\/]/.test(program) || SYSTEM_FOLDER.test(program)) {
    return program.replace(SYSTEM_FOLDER, '');
  }
  if (cwd === undefined && !path.isAbsolute(program)) {
    return undefined;
  }
  const file = path.normalize(locate(cwd ?? folder, program));
  const inside = pathBelow(folder, file);
  return inside === undefined ? file.replaceAll(path.sep, '/') : `./${inside}`;
}

/** What a deny knows a program by: its name wherever it lies, and that of a link's target. */
export function namesOf(program: string, cwd: string, { realPath }: Surroundings): string[] {
  const files = program.includes('/') ? [program, realPath(locate(cwd, program))] : [program];
  return files.map(bareName);
}

export function bareName(program: string): string {
  return path.win32
    .basename(program)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}
