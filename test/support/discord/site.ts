import { expect } from 'vitest';
import { DISCORD_SETTING, type DiscordSetting } from '../../../src/discord/settings';
import type { RoomClient } from '../../../src/room/client';
import type { DiscordView } from '../../../src/room/discord/views';
import { Chat, Site, until, viewOf } from '../room';
import type { TestBot } from './community';
import type { Channel, Message } from './model';
import type { Person } from './person';
import { DiscordServer } from './server';

export interface SitePlan {
  /** The names of the bots, each of which speaks for a scripted agent of that name. */
  bots?: string[];
  /** For the scripted agent. */
  flags?: string[];
  /** A server that another site is on too. */
  discord?: DiscordServer;
}

/** A site whose room is bridged to a loopback Discord. Its human and its peer are listed. */
export class DiscordSite extends Site {
  readonly bots: TestBot[];
  /** The value of `quipu.discord`. Call `load` after changing it. */
  readonly setting: DiscordSetting;
  room: RoomClient;

  private constructor(
    readonly discord: DiscordServer,
    { bots = ['scout'], flags = [] }: SitePlan,
  ) {
    super(...flags);
    this.bots = bots.map((name) => discord.addBot(name));
    this.bots.forEach(({ name, token }) => (this.tokens[name] = token));
    this.settings[DISCORD_SETTING] = this.setting = {
      apiUrl: discord.apiUrl,
      channelId: discord.channel.id,
      ownerId: discord.owner.id,
      humans: [discord.human.id],
      peers: [discord.peer.id],
      bots: bots.map((name) => ({ name })),
    };
  }

  /** With its room open and its bots connected. */
  static async start(plan: SitePlan = {}): Promise<DiscordSite> {
    const site = await DiscordSite.prepare(plan);
    await site.connect();
    return site;
  }

  /** With nothing opened yet, so that a test can change the settings or the server first. */
  static async prepare(plan: SitePlan = {}): Promise<DiscordSite> {
    return new DiscordSite(plan.discord ?? (await DiscordServer.start()), plan);
  }

  get bot(): TestBot {
    return this.bots[0];
  }

  /** Between the owner and the first bot. */
  get dm(): Channel {
    return this.discord.owner.dmWith(this.bot);
  }

  get view(): DiscordView | undefined {
    return viewOf(this.room).discord;
  }

  /** Opens the room unless it is open, and loads the bridge without waiting for its bots. */
  async load(): Promise<void> {
    this.room ??= await this.open();
    await this.room.run({ type: 'loadDiscord' });
  }

  async connect(): Promise<void> {
    await this.load();
    await this.connected();
  }

  async connected(): Promise<void> {
    const expected = this.setting.bots.map(() => ({ connection: { state: 'connected' } }));
    await expect.poll(() => this.view).toMatchObject({ bots: expected });
  }

  async stop(): Promise<void> {
    await this.room.close();
    this.room = undefined;
  }

  /** A `Chat` from before it watches the room that has closed. */
  async restart(meanwhile?: () => unknown): Promise<void> {
    await this.stop();
    await meanwhile?.();
    await this.connect();
  }

  /** Mentions a bot in the room's channel, and waits for the thread and its conversation. */
  async mention(
    text: string,
    { by = this.discord.owner, bot = this.bot }: { by?: Person; bot?: TestBot } = {},
  ): Promise<{ message: Message; thread: Channel; chat: Chat }> {
    const message = by.say(this.discord.channel, `${bot.mention} ${text}`);
    const thread = await this.discord.thread(message);
    return { message, thread, chat: await this.chatIn(thread, bot) };
  }

  /** Waits for the conversation that a bot has in a thread. */
  async chatIn(thread: Channel, { name } = this.bot): Promise<Chat> {
    const { scope } = await until(() =>
      this.view?.threads.find(({ bot, url }) => bot === name && url?.endsWith(thread.id)),
    );
    return Chat.watch(this.room, scope);
  }

  /** Gives a conversation a thread. */
  async mirror({ scope }: Chat, bot?: TestBot): Promise<Channel> {
    const { url } = await this.room.run({ type: 'mirrorToDiscord', scope, bot: bot?.name });
    return this.discord.thread(url);
  }
}
