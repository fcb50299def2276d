import { ReactionType, Routes, type APIUser } from 'discord-api-types/v10';
import { positionOf } from '../../ledger/folds/order';
import { TURN_CLOSERS, type TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import type { MessageAddress } from '../delivery/contract';
import type { Bot } from '../gateway/contract';
import { EMOJI } from '../glyphs';
import type { Link } from '../links';
import { originOf } from '../mirror/origin';
import { addressOf } from '../mirror/passages';
import { Thread } from '../mirror/thread';
import { readTurn } from '../mirror/turn-reader';
import type { BridgeParts } from '../parts';
import { may } from '../roles';
import type { Heard } from './heard';

/**
 * Obeys a 🛑 that was put on the message of a running turn while the bot did not listen. Reactions
 * have no time, so no other is looked for: an old ⏪ could not be told from a new one.
 */
export async function catchUpOnStops(parts: BridgeParts, bot: Bot, heard: Heard): Promise<void> {
  const { ledger, links, room } = parts;

  async function look(link: Link, turn: TurnState): Promise<void> {
    const origin = await originOf(ledger, turn);
    const message = await addressOf(new Thread(parts, link, bot), origin);
    if (
      !message ||
      (await isStopSpent(ledger, origin.turn)) ||
      !(await hasStop(parts, bot, message))
    ) {
      return;
    }
    const isRunning = !(await readTurn(ledger, turn.id))?.end;
    if (isRunning && !heard.has(message.messageId, 'stop')) {
      heard.isNews(message.messageId, 'stop');
      await room.run({ type: 'stop', scope: turn.scope, place: 'discord' });
    }
  }

  const open = { home: ledger.home, verbs: ['turn.prompted'], unless: TURN_CLOSERS };
  for (const { channel, target } of await readAll(ledger.store, open)) {
    const link = links.of(channel);
    const turn = await readTurn(ledger, target.artifact);
    if (turn && link?.bot === bot.settings.name) {
      parts.detach(look(link, turn));
    }
  }
}

/** Whether a 🛑 on the message may be one that has stopped an earlier turn, such as its first try. */
async function isStopSpent({ store, home }: Ledger, origin: TurnState): Promise<boolean> {
  const opening = origin.message ?? origin.prompt;
  const since = { home, channel: origin.scope, after: opening && positionOf(opening) };
  const stops = await readAll(store, { ...since, verbs: ['turn.stopped'] });
  return stops.some(({ verb, patch }) => verb === 'turn.stopped' && patch.place === 'discord');
}

async function hasStop(parts: BridgeParts, bot: Bot, message: MessageAddress): Promise<boolean> {
  const route = Routes.channelMessageReaction(message.channelId, message.messageId, EMOJI.stop);
  // Users come in the order of their ids, so the owner is the first after the id before theirs.
  const after = String(BigInt(parts.settings.ownerId) - 1n);
  for (const type of [ReactionType.Normal, ReactionType.Burst]) {
    const query = { after, limit: '1', type: String(type) };
    const users = await bot.request<APIUser[]>({ method: 'GET', route, query });
    if (users.some(({ id }) => may(parts, id, 'decide'))) {
      return true;
    }
  }
  return false;
}
