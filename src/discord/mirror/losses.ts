import { GatewayDispatchEvents, type GatewayDispatchPayload } from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import { Serial } from '../../common/serial';
import { EMOJI } from '../glyphs';
import type { Link } from '../links';
import type { BridgeParts } from '../parts';

/** Ends the links whose thread is gone. Their conversations go on, and can be given another. */
export function followLosses({ links, outbox, bots, note, detach }: BridgeParts): Disposable[] {
  // Each bot in a thread reports its loss.
  const removals = new Serial();

  function unlink(isLost: (link: Link) => boolean, reason: string): void {
    const removal = removals.run(async () => {
      for (const { scope, bot } of links.all.filter(isLost)) {
        await links.remove(scope, reason);
        note({ bot, text: `${EMOJI.warning} A conversation is no longer mirrored. ${reason}` });
      }
    });
    detach(removal);
  }

  function onEvent(event: GatewayDispatchPayload): void {
    if (event.t === GatewayDispatchEvents.ThreadDelete) {
      unlink(({ threadId }) => threadId === event.d.id, 'The thread was deleted.');
    } else if (event.t === GatewayDispatchEvents.ChannelDelete) {
      unlink(({ channelId }) => channelId === event.d.id, 'The channel was deleted.');
    }
  }

  return [
    outbox.onDidLoseChannel(({ bot, channelId, reason }) =>
      // Another bot may still have its way into the thread.
      unlink((link) => link.threadId === channelId && link.bot === bot, reason),
    ),
    ...bots.map((bot) => bot.onEvent(onEvent)),
  ];
}
