import { refuseIfArchived } from '../channels';
import { demandEmoji } from '../limits';
import { setPinned } from '../messages';
import type { Message } from '../model';
import { messagePayload } from '../payloads';
import { need, type Permission } from '../permissions';
import { addReaction, removeReaction } from '../reactions';
import { limitOf, type Call, type Routes } from '../request';
import { isAfter } from '../snowflakes';
import { channelOf, messageOf } from './reach';

const REACTION = '/channels/:channel/messages/:message/reactions/:emoji';
const PINS = '/channels/:channel/messages/pins';

/** Reactions and pins. */
export const MARK_ROUTES: Routes = {
  [`PUT ${REACTION}/@me`]: (call) => {
    const { world, bot, params } = call;
    demandEmoji(params.emoji);
    const message = changeable(call, 'ReadMessageHistory');
    if (!message.reactors.has(params.emoji)) {
      need(message.channel, bot.id, 'AddReactions');
    }
    addReaction(world, message, bot.id, params.emoji);
  },
  [`DELETE ${REACTION}/@me`]: (call) => {
    demandEmoji(call.params.emoji);
    removeReaction(call.world, changeable(call), call.bot.id, call.params.emoji);
  },
  [`DELETE ${REACTION}/:user`]: (call) => {
    const { world, params } = call;
    removeReaction(world, changeable(call, 'ManageMessages'), params.user, params.emoji);
  },
  [`GET ${REACTION}`]: (call) => {
    const { world, params, query } = call;
    const users = messageOf(call, 'ReadMessageHistory').reactors.get(params.emoji) ?? [];
    return users
      .filter((id) => isAfter(id, query.after ?? '0'))
      .sort((one, other) => (isAfter(one, other) ? 1 : -1))
      .slice(0, limitOf(call, 25, 100))
      .map((id) => world.user(id));
  },
  [`PUT ${PINS}/:message`]: (call) =>
    setPinned(call.world, changeable(call, 'PinMessages'), call.bot.user, true),
  [`DELETE ${PINS}/:message`]: (call) =>
    setPinned(call.world, changeable(call, 'PinMessages'), call.bot.user, false),
  [`GET ${PINS}`]: (call) => {
    const { world, bot, query } = call;
    const limit = limitOf(call, 50, 50);
    const pins = channelOf(call, 'ReadMessageHistory')
      .pins.filter(({ pinnedAt }) => !query.before || pinnedAt < query.before)
      .sort((one, other) => other.pinnedAt.localeCompare(one.pinnedAt));
    const items = pins
      .slice(0, limit)
      .map((pin) => ({ pinned_at: pin.pinnedAt, message: messagePayload(world, pin, bot) }));
    return { items, has_more: pins.length > limit };
  },
};

function changeable(call: Call, ...permissions: Permission[]): Message {
  const message = messageOf(call, ...permissions);
  refuseIfArchived(message.channel);
  return message;
}
