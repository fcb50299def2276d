import { onTestFinished } from 'vitest';
import type {
  Body,
  Loss,
  MessageAddress,
  Outbox,
  Post,
} from '../../../src/discord/delivery/contract';
import { openOutbox } from '../../../src/discord/delivery/outbox';
import type { Bot } from '../../../src/discord/gateway/contract';
import { openBots } from '../../../src/discord/gateway/open-bots';
import type { DiscordSettings } from '../../../src/discord/settings';
import type { Ledger } from '../../../src/ledger/ledger';
import { Site } from '../../ledger/support/site';
import type { TestBot } from '../../support/discord/community';
import type { Channel, Message } from '../../support/discord/model';
import { DiscordServer } from '../../support/discord/server';
import { DIST, tempFolder } from '../../support/sandbox';

export const SEND = /^POST \/channels\/\d+\/messages$/;
export const EDIT = /^PATCH \/channels\/\d+\/messages\/\d+$/;

/** An Outbox with a real ledger and real bots on the loopback Discord, and no room to feed it. */
export class Desk {
  readonly warnings: string[] = [];
  readonly notes: string[] = [];
  readonly losses: Loss[] = [];
  readonly accounts: TestBot[];
  readonly bots: Bot[];
  readonly thread: Channel;
  outbox: Outbox;
  readonly #settings: DiscordSettings;
  readonly #log = { info() {}, trace() {}, warn: (text: string) => void this.warnings.push(text) };

  private constructor(
    readonly discord: DiscordServer,
    public ledger: Ledger,
    names: string[],
  ) {
    const { apiUrl, channel, owner } = discord;
    const bots = names.map((name) => ({ name }));
    const settings = (this.#settings = { apiUrl, channelId: channel.id, ownerId: owner.id, bots });
    this.accounts = names.map((name) => discord.addBot(name));
    this.thread = owner.startThread(channel, 'work');
    const tokens = this.accounts.map(({ token }) => token);
    const folder = tempFolder();
    this.bots = openBots({ settings, tokens, home: folder, dist: DIST, folder, log: this.#log });
    this.#open();
    onTestFinished(async () => {
      await Promise.all([this.outbox.close(), ...this.bots.map((bot) => bot.close())]);
    });
  }

  static async start(names = ['scout']): Promise<Desk> {
    const desk = new Desk(await DiscordServer.start(), await new Site().openLedger(), names);
    await Promise.all(desk.bots.map((bot) => bot.connected()));
    return desk;
  }

  get dm(): Channel {
    return this.discord.owner.dmWith(this.accounts[0]);
  }

  /** In the thread and by the first bot, unless `more` says otherwise. */
  show(key: string, body: string | Body, more: Partial<Post> & { bot?: Bot } = {}) {
    const { bot = this.bots[0], ...rest } = more;
    return this.outbox.show(bot, {
      key,
      channelId: this.thread.id,
      subject: { kind: 'reply' },
      causes: [],
      body: typeof body === 'string' ? { content: body } : body,
      ...rest,
    });
  }

  /** The next Outbox knows only what the ledger does. */
  async restart(meanwhile?: () => unknown): Promise<void> {
    await this.outbox.close();
    await meanwhile?.();
    this.#open();
  }

  /** The same, but the last one has no chance to record anything. It must be idle. */
  crash(): void {
    const abandoned = this.outbox;
    onTestFinished(() => abandoned.close());
    this.#open();
  }

  /** The methods of the requests about messages that the deed leads to. */
  async cost(deed: () => Promise<unknown>): Promise<string[]> {
    const before = this.discord.requests(/\/messages/).length;
    await deed();
    const since = this.discord.requests(/\/messages/).slice(before);
    return since.map(({ method }) => method);
  }

  #open(): void {
    this.outbox = openOutbox({
      ledger: this.ledger,
      settings: this.#settings,
      log: this.#log,
      note: ({ text }) => this.notes.push(text),
    });
    this.outbox.onDidLoseChannel((loss) => this.losses.push(loss));
  }
}

export function addressOf({ channel, id }: Message): MessageAddress {
  return { channelId: channel.id, messageId: id };
}
