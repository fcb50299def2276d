import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import type { CommandOf, Result } from '../room/commands';
import type { DiscordSite } from '../room/discord/slot';
import type { DiscordView } from '../room/discord/views';
import type { RoomView } from '../room/views';
import { startControls } from './controls/controls';
import { startTimeline } from './controls/timeline';
import { startCards } from './cards/cards';
import { openOutbox } from './delivery/outbox';
import { openBots } from './gateway/open-bots';
import { startIntake } from './intake/intake';
import { Links } from './links';
import { startMirror } from './mirror/mirror';
import { openThread } from './mirror/open-thread';
import { botNamed, type BridgeParts } from './parts';
import type { DiscordSettings } from './settings';
import { discordUrl } from './urls';
import { Waits } from './waits';

/** All that a bridge is made from. When any of it changes, another bridge takes over. */
export interface BridgePlan {
  settings: DiscordSettings;
  /** In the order of the bots. */
  tokens: (string | undefined)[];
  dist: string;
  isUnattended: boolean;
}

/** Each listens to the room or to Discord from before the first bot connects. */
const FEATURES: ((parts: BridgeParts) => Disposable)[] = [
  startIntake,
  startMirror,
  startControls,
  startTimeline,
  startCards,
];

/** Wires a room to its bots. */
export class Bridge {
  readonly #parts: BridgeParts;
  readonly #owned: Disposable[] = [];
  readonly #tasks = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  private constructor(
    site: DiscordSite,
    readonly plan: BridgePlan,
    links: Links,
  ) {
    const { room, ledger, log, folder, onChange } = site;
    const { settings, isUnattended } = plan;
    let view: RoomView;
    this.#owned.push(room.watchRoom((next) => (view = next)));
    const bots = openBots({ ...plan, folder, log });
    const outbox = openOutbox({ ledger, settings, log, note: site.onNote });
    const closing = AbortSignal.any([this.#closing.signal, site.closing]);
    this.#parts = {
      room,
      ledger,
      settings,
      bots,
      links,
      outbox,
      log,
      isUnattended,
      roomSettings: site.settings,
      sharing: site.sharing,
      view: () => view,
      note: site.onNote,
      detach: (task) => this.#detach(task),
      closing,
      waits: new Waits(closing),
    };
    this.#owned.push(
      ...[links, outbox, ...bots].map((each) => each.onDidChange(onChange)),
      ...FEATURES.map((start) => start(this.#parts)),
    );
  }

  static async open(site: DiscordSite, plan: BridgePlan): Promise<Bridge> {
    return new Bridge(site, plan, await Links.load(site.ledger));
  }

  get view(): DiscordView {
    const { bots, links, outbox } = this.#parts;
    return {
      bots: bots.map(({ settings: { name }, connection, problems }) => {
        return { name, connection, problems };
      }),
      threads: links.all.map(({ scope, bot, threadId }) => {
        const self = botNamed(this.#parts, bot)?.self;
        return { scope, bot, url: self && discordUrl(self.guildId, threadId) };
      }),
      waiting: outbox.waiting,
    };
  }

  /** Whether a bot has something for the owner to fix, which only a new login would show as fixed. */
  get hasFailed(): boolean {
    return this.#parts.bots.some(
      ({ connection, problems }) => connection.state === 'failed' || problems.length > 0,
    );
  }

  mirror(command: CommandOf<'mirrorToDiscord'>): Promise<Result<'mirrorToDiscord'>> {
    return openThread(this.#parts, command);
  }

  stopMirroring(scope: string): Promise<void> {
    return this.#parts.links.remove(scope);
  }

  /** What Discord has not got by now, the next bridge sends. */
  async close(): Promise<void> {
    const { bots, outbox } = this.#parts;
    this.#closing.abort(new Error('The bridge to Discord is closed.'));
    this.#owned.forEach((owned) => owned.dispose());
    await Promise.all([outbox.close(), ...bots.map((bot) => bot.close())]);
    await Promise.all(this.#tasks);
  }

  #detach(task: Promise<unknown>): void {
    const running = task
      .catch((error: unknown) => {
        if (!this.#parts.closing.aborted) {
          this.#parts.log.warn(`Discord: ${messageOf(error)}`);
        }
      })
      .finally(() => this.#tasks.delete(running));
    this.#tasks.add(running);
  }
}
