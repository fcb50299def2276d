import { GatewayDispatchEvents as Events } from 'discord-api-types/v10';
import type { GatewayDispatchPayload } from 'discord-api-types/v10';
import { Backoff } from '../../common/backoff';
import { messageOf } from '../../common/errors';
import { inspectChannel, type Get, type Inspection } from '../setup/inspect-channel';
import { unreachable } from './failures';

interface WatchOptions {
  channelId: string;
  userId: string;
  get: Get;
  onResult: (inspection: Inspection) => void;
  onUnreachable: (reason: string) => void;
}

/** Keeps track of what a bot may do in the room's channel, while it is online. */
export class ChannelWatch {
  readonly #backoff = new Backoff();
  #retry: NodeJS.Timeout | undefined;
  #isLooking = false;
  #isOutdated = false;
  #isDisposed = false;

  constructor(private readonly options: WatchOptions) {
    void this.#look();
  }

  notice(event: GatewayDispatchPayload): void {
    if (this.#mayMatter(event)) {
      void this.#look();
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#retry);
  }

  #mayMatter({ t: type, d: data }: GatewayDispatchPayload): boolean {
    switch (type) {
      case Events.ChannelUpdate:
      case Events.ChannelDelete:
        return data.id === this.options.channelId;
      case Events.GuildMemberUpdate:
        return data.user.id === this.options.userId;
      default:
        return [
          Events.GuildCreate,
          Events.GuildDelete,
          Events.GuildRoleUpdate,
          Events.GuildRoleDelete,
        ].includes(type);
    }
  }

  async #look(): Promise<void> {
    this.#isOutdated = true;
    if (this.#isLooking) {
      return;
    }
    this.#isLooking = true;
    while (this.#isOutdated && !this.#isDisposed) {
      this.#isOutdated = false;
      clearTimeout(this.#retry);
      await this.#inspect();
    }
    this.#isLooking = false;
  }

  async #inspect(): Promise<void> {
    const { get, channelId, userId, onResult, onUnreachable } = this.options;
    const result = await inspectChannel(get, channelId, userId).catch(messageOf);
    if (this.#isDisposed) {
      return;
    }
    if (typeof result !== 'string' && result.place) {
      this.#backoff.reset();
    } else {
      // No event is certain to come for a channel that the bot cannot see.
      this.#retry = setTimeout(() => void this.#look(), this.#backoff.next());
    }
    if (typeof result === 'string') {
      onUnreachable(unreachable(result));
    } else {
      onResult(result);
    }
  }
}
