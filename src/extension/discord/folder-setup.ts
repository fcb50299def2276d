import {
  DISCORD_SETTING,
  discordSettings,
  type BotSettings,
  type DiscordSettings,
} from '../../discord/settings';
import type { Access } from '../../discord/setup/reader';
import { readUserSetting, rewriteUserSetting } from '../libraries/user-setting';
import type { FolderRoom } from '../rooms/folder-room';
import { botsInUse, isSetUp, withChange, type RoomChange, type Setting } from './setting-edits';
import type { Tokens } from './tokens';

/** How Discord is set up for one folder: the user's setting and the tokens, read afresh each time. */
export class FolderSetup {
  constructor(
    readonly room: FolderRoom,
    readonly tokens: Tokens,
  ) {}

  get folder(): string {
    return this.room.folder.uri.fsPath;
  }

  /** Throws if it is malformed, so that nothing is written over a mistake. */
  get setting(): Setting {
    const raw = readUserSetting(DISCORD_SETTING);
    discordSettings(raw, this.folder);
    return raw as Setting;
  }

  get settings(): DiscordSettings | undefined {
    return discordSettings(this.setting, this.folder);
  }

  /** For what applies only once it is set up. */
  get required(): DiscordSettings {
    const { settings } = this;
    if (!settings) {
      const { name } = this.room.folder;
      throw new Error(
        `Your settings do not connect ${name} to Discord. Run "Quipu: Connect Discord".`,
      );
    }
    return settings;
  }

  get apiUrl(): string | undefined {
    return this.setting?.apiUrl;
  }

  /** Undefined if the bot has no token. */
  async accessOf(bot: BotSettings): Promise<Access | undefined> {
    const token = await this.tokens.of(bot, this.settings?.bots ?? []);
    return token === undefined ? undefined : { token: token.trim(), apiUrl: this.apiUrl };
  }

  /** Changes what holds for this folder. */
  change(changeOf: (settings: DiscordSettings) => RoomChange): Promise<void> {
    return this.rewrite((setting) => {
      const change = changeOf(this.required);
      return isSetUp(setting) ? withChange(setting, this.folder, change) : setting;
    });
  }

  /** Writes the setting, and forgets the token of each bot that this leaves unused. */
  async rewrite(edit: (setting: Setting) => Setting): Promise<void> {
    const before = botsInUse(this.setting);
    await rewriteUserSetting(DISCORD_SETTING, () => edit(this.setting));
    const kept = botsInUse(this.setting).map(({ name }) => name);
    for (const { name } of before.filter((bot) => !kept.includes(bot.name))) {
      await this.tokens.store(name, undefined);
    }
  }

  /** Stores both or neither. VS Code refuses to write a settings file that has unsaved changes. */
  async rewriteWithToken(
    name: string,
    token: string,
    edit: (setting: Setting) => Setting,
  ): Promise<void> {
    const earlier = await this.tokens.stored(name);
    await this.tokens.store(name, token);
    try {
      await this.rewrite(edit);
    } catch (error) {
      await this.tokens.store(name, earlier);
      throw error;
    }
  }

  /** Lets a bot that has given up try again. */
  async reload(): Promise<void> {
    await (await this.room.open()).run({ type: 'loadDiscord' });
  }
}
