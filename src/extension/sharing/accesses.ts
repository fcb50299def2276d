import type * as vscode from 'vscode';
import { attempt } from '../../common/attempt';
import { roomStorage } from '../../room/home';
import type { Access } from '../../room/sharing/access';
import { ROOM_SETTING, URL_VARIABLE } from '../../room/sharing/setting-names';
import { readUserSetting } from '../libraries/user-setting';

const PREFIX = 'quipu.team.access:';

/** How each folder reaches its shared room, in secret storage. */
export class Accesses {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly home: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  get urlInEnvironment(): string | undefined {
    return this.env[URL_VARIABLE]?.trim() || undefined;
  }

  /**
   * Only for the shared room that a folder has `joined`. The variable and the setting hold for every
   * folder, and a secret outlives a deleted ledger, so neither may begin to share one.
   */
  async of(folder: string, joined: string | undefined): Promise<Access | undefined> {
    if (joined === undefined) {
      return undefined;
    }
    const stored = await this.#stored(folder);
    if (stored?.room === joined) {
      return stored;
    }
    const url = this.urlInEnvironment;
    return url && textSetting(ROOM_SETTING) === joined ? { url, room: joined } : undefined;
  }

  async store(folder: string, access: Access): Promise<void> {
    await this.secrets.store(this.#keyOf(folder), JSON.stringify(access));
  }

  async forget(folder: string): Promise<void> {
    await this.secrets.delete(this.#keyOf(folder));
  }

  /** A damaged one counts as absent: the parser's complaint would quote it. */
  async #stored(folder: string): Promise<Access | undefined> {
    const { accessSchema } = await import('../../room/sharing/access');
    const json = await this.secrets.get(this.#keyOf(folder));
    return json === undefined ? undefined : attempt(() => accessSchema.parse(JSON.parse(json)));
  }

  #keyOf(folder: string): string {
    return PREFIX + roomStorage(this.home, folder);
  }
}

/** The user's own value, unless it is blank. */
export function textSetting(key: string): string | undefined {
  const value = readUserSetting(key);
  return (typeof value === 'string' && value.trim().normalize()) || undefined;
}
