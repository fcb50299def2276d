import { RESTJSONErrorCodes as Code, MessageFlags } from 'discord-api-types/v10';
import { refuseIfArchived, refuseIfLocked, wake } from '../channels';
import { messageBody, type MessageBody } from '../limits';
import { compose, edit, publish, remove } from '../messages';
import type { Channel, Message } from '../model';
import { messagePayload } from '../payloads';
import { can, need } from '../permissions';
import { Malformed, Refusal, demand } from '../refusal';
import { limitOf, type Call, type Routes } from '../request';
import { isAfter } from '../snowflakes';
import { channelOf, messageOf } from './reach';

const NONCES_LAST = 3 * 60_000;
const HOUR = 60 * 60_000;
// Discord does not say how many.
const LATE_EDITS = 3;

export const MESSAGE_ROUTES: Routes = {
  'POST /channels/:channel/typing': (call) => void channelOf(call),
  'GET /channels/:channel/messages': (call) =>
    page(call).map((message) => messagePayload(call.world, message, call.bot)),
  'GET /channels/:channel/messages/:message': (call) =>
    messagePayload(call.world, messageOf(call, 'ReadMessageHistory'), call.bot),
  'POST /channels/:channel/messages': (call) => {
    const message = create(call, ordinaryBody(call));
    return { ...messagePayload(call.world, message, call.bot), nonce: message.nonce };
  },
  'PATCH /channels/:channel/messages/:message': (call) => {
    const { world, bot, files } = call;
    const body = ordinaryBody(call);
    const message = messageOf(call);
    if (message.author.id !== bot.id) {
      const code = Code.CannotEditMessageAuthoredByAnotherUser;
      throw new Malformed('Cannot edit a message authored by another user', code, 403);
    }
    refuseIfArchived(message.channel);
    needFor(call, message.channel, body);
    if (world.now - message.sentAt > HOUR && ++message.lateEdits > LATE_EDITS) {
      message.lateEdits = 0;
      const code = Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached;
      throw new Refusal(400, code, 'Maximum number of edits to messages older than 1 hour reached');
    }
    edit(world, message, body, files);
    return messagePayload(world, message, bot);
  },
  'DELETE /channels/:channel/messages/:message': (call) => {
    const message = messageOf(call);
    if (message.author.id !== call.bot.id) {
      need(message.channel, call.bot.id, 'ManageMessages');
    }
    remove(call.world, message);
  },
};

function ordinaryBody(call: Call): MessageBody {
  const body = messageBody(call.body);
  demand(!(body.flags & MessageFlags.Ephemeral), 'only a reply to an interaction can be ephemeral');
  return body;
}

function create(call: Call, body: MessageBody): Message {
  const { world, bot, files } = call;
  const channel = channelOf(call);
  need(channel, bot.id, channel.parent ? 'SendMessagesInThreads' : 'SendMessages');
  needFor(call, channel, body);
  refuseIfUnreachable(call, channel);
  refuseIfLocked(channel);
  const key = `${bot.id} ${body.nonce}`;
  const first = world.nonces.get(key);
  if (body.enforce_nonce && first && world.now - first.sentAt <= NONCES_LAST) {
    return first;
  }
  const message = compose(world, channel, bot.user, body, files);
  if (body.nonce !== undefined) {
    world.nonces.set(key, message);
  }
  wake(world, channel);
  return publish(world, message);
}

function needFor({ bot, files }: Call, channel: Channel, body: MessageBody): void {
  const uses = {
    AttachFiles: files.length,
    EmbedLinks: body.embeds?.length,
    ReadMessageHistory: body.message_reference,
  };
  const used = (Object.keys(uses) as (keyof typeof uses)[]).filter((name) => uses[name]);
  need(channel, bot.id, ...used);
}

function refuseIfUnreachable({ world, bot }: Call, { recipients }: Channel): void {
  const other = recipients.find(({ id }) => id !== bot.id);
  if (other && !world.guildsOf(bot).some(({ members }) => members.has(other.id))) {
    throw new Refusal(403, 50278, 'Cannot send messages to this user due to no mutual guilds');
  }
  if (other && (other.bot || world.closedDms.has(other.id))) {
    throw new Refusal(403, Code.CannotSendMessagesToThisUser, 'Cannot send messages to this user');
  }
}

/** Newest first, also with `after`, which takes the oldest that follow it. */
function page(call: Call): Message[] {
  const channel = channelOf(call);
  const { before, after } = call.query;
  const limit = limitOf(call, 50, 100);
  demand(!(before && after), 'before and after exclude each other');
  demand(/^\d+$/.test(before ?? after ?? '0'), 'before or after is no snowflake');
  const readable = can(channel, call.bot.id, 'ReadMessageHistory') ? channel.messages : [];
  const chosen = after
    ? readable.filter(({ id }) => isAfter(id, after)).slice(0, limit)
    : readable.filter(({ id }) => !before || isAfter(before, id)).slice(-limit);
  return chosen.reverse();
}
