import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../common/errors';
import { Serial } from '../common/serial';
import type { DiscordHandlers, DiscordHost, DiscordSite } from '../room/discord/slot';
import { DISCORD_SETTING } from '../room/discord/tokens';
import type { DiscordView } from '../room/discord/views';
import { loadInSteps } from '../room/load-in-steps';
import type { Bridge, BridgePlan } from './bridge';
import type { BotSettings } from './settings';

/** What a surface brings to the bridge. */
export interface HostOptions {
  /** The folder of Quipu's own bundles. */
  dist: string;
  tokenOf: (bot: BotSettings, bots: BotSettings[]) => Promise<string | undefined>;
  /** It has no window in which to ask the owner. */
  isUnattended?: boolean;
}

/** Keeps a room's bridge in step with the setting. Without that, it loads nothing. */
export class BridgeHost implements DiscordHost {
  readonly #changes = new Serial();
  #bridge: Bridge | undefined;
  #problem: string | undefined;
  #isClosed = false;

  readonly handlers: DiscordHandlers = {
    loadDiscord: () => this.#changes.run(() => this.#load()),
    mirrorToDiscord: async (command) => (await this.#running()).mirror(command),
    stopMirroring: async ({ scope }) => {
      await (await this.#running()).stopMirroring(scope);
    },
  };

  constructor(
    private readonly site: DiscordSite,
    private readonly options: HostOptions,
  ) {}

  get view(): DiscordView | undefined {
    const problem = this.#problem;
    return problem ? { bots: [], threads: [], waiting: 0, problem } : this.#bridge?.view;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#changes.run(() => this.#follow(undefined));
  }

  async #load(): Promise<undefined> {
    try {
      await this.#follow(this.#isClosed ? undefined : await this.#plan());
      this.#problem = undefined;
    } catch (error) {
      // The mistake may hide that somebody was taken off the roster.
      await this.#follow(undefined);
      this.#problem = messageOf(error);
    }
    this.site.onChange();
  }

  async #plan(): Promise<BridgePlan | undefined> {
    const { dist, tokenOf, isUnattended = false } = this.options;
    const raw = this.site.settings.setting(DISCORD_SETTING);
    const { discordSettings } = await import('./settings');
    const settings = discordSettings(raw, this.site.folder);
    const tokens = await Promise.all(
      settings?.bots.map((bot) => tokenOf(bot, settings.bots)) ?? [],
    );
    return settings && { settings, tokens, dist, isUnattended };
  }

  /** Discord counts logins, so a bridge that works stays while nothing has changed. */
  async #follow(plan: BridgePlan | undefined): Promise<void> {
    const running = this.#bridge;
    if (running && !running.hasFailed && isDeepStrictEqual(running.plan, plan)) {
      return;
    }
    this.#bridge = undefined;
    await running?.close();
    if (plan) {
      await loadInSteps(
        () => import('./gateway/open-bots'),
        () => import('./mirror/mirror'),
      );
      const { Bridge } = await import('./bridge');
      this.#bridge = await Bridge.open(this.site, plan);
    }
  }

  async #running(): Promise<Bridge> {
    await this.#changes.drained();
    if (!this.#bridge) {
      throw new Error(this.#problem ?? 'Discord is not set up here. Run "Quipu: Connect Discord".');
    }
    return this.#bridge;
  }
}
