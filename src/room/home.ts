import { existsSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { sha256 } from '../ledger/hash';

export const HOME_SETTING = 'quipu.home';

/** The variable comes before the setting, which throws if it names no certain place. */
export function quipuHome(env: NodeJS.ProcessEnv, setting: unknown = ''): string {
  if (env.QUIPU_HOME) {
    return path.resolve(env.QUIPU_HOME);
  }
  if (setting === '') {
    return path.join(os.homedir(), '.quipu');
  }
  const written = typeof setting === 'string' ? setting.trim() : '';
  const folder = written.replace(/^~(?=$|[/\\])/, () => os.homedir());
  if (!path.isAbsolute(folder)) {
    throw new Error(
      `The setting ${HOME_SETTING} is wrong: expected an absolute path, or one below ~.`,
    );
  }
  return path.resolve(folder);
}

/** Where the room of a folder keeps its data. Every spelling of one folder gives the same place. */
export function roomStorage(home: string, folder: string): string {
  const real = realpathSync.native(folder);
  const label = path
    .basename(real)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 24);
  return path.join(home, 'rooms', `${label}-${sha256(real).slice(0, 12)}`);
}

export function ledgerFolder(home: string, folder: string): string {
  return path.join(roomStorage(home, folder), 'ledger');
}

/** The nearest folder that encloses `start` and has a room, else `start` itself. */
export function findRoomFolder(home: string, start: string): string {
  let folder = realpathSync.native(start);
  while (!existsSync(roomStorage(home, folder))) {
    const parent = path.dirname(folder);
    if (parent === folder) {
      return start;
    }
    folder = parent;
  }
  return folder;
}
