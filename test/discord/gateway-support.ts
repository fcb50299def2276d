import type { GatewayDispatchPayload } from 'discord-api-types/v10';
import { expect, onTestFinished } from 'vitest';
import type { Bot } from '../../src/discord/gateway/contract';
import { openBots } from '../../src/discord/gateway/open-bots';
import type { DiscordSettings } from '../../src/discord/settings';
import type { Connection } from '../../src/room/discord/views';
import type { DiscordServer } from '../support/discord/server';
import { DIST } from '../support/sandbox';

interface Plan extends Partial<DiscordSettings> {
  folder?: string;
  dist?: string;
}

/** A bot, with all that it has reported. */
export class Watched {
  readonly states: Connection['state'][] = [];
  readonly events: GatewayDispatchPayload[] = [];
  connects = 0;

  constructor(
    readonly bot: Bot,
    readonly warnings: string[],
  ) {
    bot.onDidChange(() => this.states.push(bot.connection.state));
    bot.onDidConnect(() => this.connects++);
    bot.onEvent((event) => this.events.push(event));
    onTestFinished(() => bot.close());
  }

  get heard(): string[] {
    return this.events.flatMap(({ t, d }) => (t === 'MESSAGE_CREATE' ? [d.content] : []));
  }

  async shows(state: Connection['state'], reason?: string | RegExp): Promise<void> {
    const details = reason && { reason: expect.stringMatching(reason) };
    await expect.poll(() => this.bot.connection).toMatchObject({ state, ...details });
  }
}

/** One bot for each token, without a room. */
export function watchBots(
  discord: DiscordServer,
  tokens: (string | undefined)[],
  { folder = '/projects/one', dist = DIST, ...rest }: Plan = {},
): Watched[] {
  const settings = {
    ...{ apiUrl: discord.apiUrl, channelId: discord.channel.id, ownerId: discord.owner.id },
    bots: tokens.map((_, index) => ({ name: `bot${index + 1}` })),
    ...rest,
  };
  const warnings: string[] = [];
  const log = { info: () => {}, trace: () => {}, warn: (text: string) => warnings.push(text) };
  return openBots({ settings, tokens, dist, folder, log }).map((bot) => new Watched(bot, warnings));
}
