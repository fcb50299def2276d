import { DISCORD_SETTING, type DiscordSetting } from '../../src/discord/settings';
import { Shell, type Run } from '../cli/shell';
import type { TestBot } from '../support/discord/community';
import { DiscordServer } from '../support/discord/server';

/** A shell whose settings name a loopback Discord, and whose environment has the token. */
export class DiscordShell extends Shell {
  readonly bot: TestBot;
  readonly setting: DiscordSetting;

  private constructor(readonly discord: DiscordServer) {
    super();
    this.bot = discord.addBot('scout');
    this.variables.QUIPU_DISCORD_TOKEN = this.bot.token;
    this.setting = {
      ...{ apiUrl: discord.apiUrl, channelId: discord.channel.id, ownerId: discord.owner.id },
      bots: [{ name: 'scout' }],
    };
    this.change({});
  }

  static async prepare(): Promise<DiscordShell> {
    return new DiscordShell(await DiscordServer.start());
  }

  change(setting: Partial<DiscordSetting>): void {
    this.configure({ [DISCORD_SETTING]: Object.assign(this.setting, setting) });
  }

  async serve(): Promise<Run> {
    const run = this.start('serve');
    await run.shows('The Discord bot "scout" is connected.');
    return run;
  }

  /** Has the owner mention a bot in the room's channel, and waits for the thread. */
  mention(text: string, bot = this.bot) {
    const { discord } = this;
    return discord.thread(discord.owner.say(discord.channel, `${bot.mention} ${text}`));
  }
}
