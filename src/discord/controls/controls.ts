import {
  GatewayDispatchEvents,
  type GatewayDispatchPayload,
  type GatewayMessageReactionAddDispatchData,
} from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import { Serial } from '../../common/serial';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { may } from '../roles';
import { controlOf, carryOut } from './deeds';
import { Heard } from './heard';
import { catchUpOnStops } from './missed-stops';
import { resolve } from './resolve';

/** The owner's reactions. Each bot hears them by itself, and acts on its own conversation alone. */
export function startControls(parts: BridgeParts): Disposable {
  const listeners = parts.bots.flatMap((bot) => {
    const controls = new Controls(parts, bot);
    return [
      bot.onEvent((event) => controls.onEvent(event)),
      bot.onDidConnect(() => controls.onConnect()),
    ];
  });
  return { dispose: () => listeners.forEach((listener) => listener.dispose()) };
}

class Controls {
  readonly #heard = new Heard();
  /** A checkpoint and the rewind after it must not change places. */
  readonly #moves = new Serial();

  constructor(
    private readonly parts: BridgeParts,
    private readonly bot: Bot,
  ) {}

  onEvent({ t: type, d: data }: GatewayDispatchPayload): void {
    if (type === GatewayDispatchEvents.MessageReactionAdd) {
      this.#onReaction(data);
    } else if (type === GatewayDispatchEvents.MessageReactionRemoveAll) {
      this.#heard.forgetAll(data.message_id);
    } else if (
      type === GatewayDispatchEvents.MessageReactionRemoveEmoji ||
      (type === GatewayDispatchEvents.MessageReactionRemove &&
        may(this.parts, data.user_id, 'decide'))
    ) {
      const control = controlOf(data.emoji);
      if (control) {
        this.#heard.forget(data.message_id, control);
      }
    }
  }

  onConnect(): void {
    this.#heard.doubtAll();
    this.parts.detach(catchUpOnStops(this.parts, this.bot, this.#heard));
  }

  #onReaction(reaction: GatewayMessageReactionAddDispatchData): void {
    const { parts, bot } = this;
    const { channel_id: channelId, message_id: messageId, user_id: userId } = reaction;
    const control = controlOf(reaction.emoji);
    if (!control || !may(parts, userId, 'decide') || !this.#heard.isNews(messageId, control)) {
      return;
    }
    const message = { channelId, messageId };
    const obey = async (): Promise<void> => {
      const target = await resolve(parts, bot, message, reaction.message_author_id);
      if (target) {
        await carryOut(parts, bot, control, target);
      }
    };
    // Stop waits for nothing.
    parts.detach(control === 'stop' ? obey() : this.#moves.run(obey));
  }
}
