import {
  RESTJSONErrorCodes as Code,
  GatewayDispatchEvents as Event,
  GatewayIntentBits as Intent,
  MessageFlags,
  MessageType,
  type APIEmbed,
  type APIUser,
} from 'discord-api-types/v10';
import type { MessageBody } from './limits';
import { mentionsOf } from './mentions';
import { Message, type Attachment, type Channel, type Component, type Upload } from './model';
import { memberPayload, messagePayload } from './payloads';
import { Malformed, Refusal, demand } from './refusal';
import { snowflake } from './snowflakes';
import type { World } from './world';

const MAX_PINS = 250;
const MAX_FILES = 10;

/** A message that is not in its channel yet. */
export function compose(
  world: World,
  channel: Channel,
  author: APIUser,
  body: MessageBody,
  uploads: Upload[] = [],
): Message {
  const message = new Message(channel, author, world.now);
  const { message_id, fail_if_not_exists = true } = body.message_reference ?? {};
  if (channel.messages.some(({ id }) => id === message_id)) {
    message.type = MessageType.Reply;
    message.reference = { type: 0, message_id, channel_id: channel.id };
  } else if (message_id && fail_if_not_exists) {
    throw new Refusal(400, Code.InvalidFormBodyOrContentType, 'message_reference: Unknown message');
  }
  message.nonce = body.nonce;
  message.flags = body.flags ?? 0;
  write(world, message, body, uploads);
  return message;
}

export function publish(world: World, message: Message): Message {
  message.channel.messages.push(message);
  announce(world, Event.MessageCreate, message);
  return message;
}

/** One of Discord's own messages. */
export function notify(
  world: World,
  channel: Channel,
  author: APIUser,
  fields: Partial<Pick<Message, 'type' | 'content' | 'reference'>>,
): void {
  publish(world, Object.assign(new Message(channel, author, world.now), fields));
}

export function edit(world: World, message: Message, body: MessageBody, uploads: Upload[] = []) {
  write(world, message, body, uploads);
  message.editedAt = new Date().toISOString();
  announce(world, Event.MessageUpdate, message);
}

export function remove(world: World, message: Message): void {
  const { id, channel } = message;
  message.isDeleted = true;
  if (channel.messages.includes(message)) {
    channel.messages.splice(channel.messages.indexOf(message), 1);
    const data = { id, channel_id: channel.id, guild_id: channel.guild?.id };
    const intent = channel.isDm ? Intent.DirectMessages : Intent.GuildMessages;
    world.events.emit({ type: Event.MessageDelete, channel, intent, dataFor: () => data });
  }
}

export function setPinned(world: World, message: Message, by: APIUser, isPinned: boolean): void {
  const { channel } = message;
  if (message.isPinned === isPinned) {
    return;
  }
  if (isPinned && channel.pins.length >= MAX_PINS) {
    const code = Code.MaximumNumberOfPinsReachedForTheChannel;
    throw new Refusal(400, code, `Maximum number of pins reached (${MAX_PINS})`);
  }
  message.pinnedAt = isPinned ? new Date().toISOString() : undefined;
  announce(world, Event.MessageUpdate, message);
  if (isPinned) {
    const reference = { type: 0, channel_id: channel.id, message_id: message.id };
    notify(world, channel, by, { type: MessageType.ChannelPinnedMessage, reference });
  }
}

export function announce(
  world: World,
  type: Event.MessageCreate | Event.MessageUpdate,
  message: Message,
): void {
  const { channel, author, nonce, flags } = message;
  const { guild } = channel;
  if (flags & MessageFlags.Ephemeral) {
    return;
  }
  world.events.emit({
    type,
    channel,
    intent: guild ? Intent.GuildMessages : Intent.DirectMessages,
    dataFor: (bot, readsContent) => ({
      ...messagePayload(world, message, bot, readsContent),
      reactions: undefined,
      nonce: type === Event.MessageCreate ? nonce : undefined,
      channel_type: channel.type,
      guild_id: guild?.id,
      member: guild && { ...memberPayload(world, guild, author.id), user: undefined },
    }),
  });
}

/** What the body leaves out stays. Uploads are added to the files that `attachments` keeps. */
function write(world: World, message: Message, body: MessageBody, uploads: Upload[]): void {
  const { content = message.content, embeds = message.embeds } = body;
  const { components = message.components, attachments = message.files } = body;
  const kept = message.files.filter((file) => attachments?.some(({ id }) => id === file.id));
  const next = {
    content: content?.trim() ?? '',
    embeds: (embeds ?? []) as APIEmbed[],
    components: (components ?? []) as Component[],
    files: [...kept, ...uploads.map((upload) => store(world, upload))],
  };
  if (Object.values(next).every((each) => each.length === 0)) {
    throw new Malformed('Cannot send an empty message', Code.CannotSendAnEmptyMessage);
  }
  demand(next.files.length <= MAX_FILES, `a message has at most ${MAX_FILES} files`);
  Object.assign(message, next);
  message.versions.push(message.text);
  if (body.content !== undefined || message.versions.length === 1) {
    message.mentions = mentionsOf(world, message, body.allowed_mentions);
    const { users, roles, everyone } = message.mentions;
    const pinged = [...users, ...roles, ...(everyone ? ['everyone'] : [])];
    message.pinged.push(...pinged.filter((id) => !message.pinged.includes(id)));
  }
}

function store(world: World, { name, data, contentType }: Upload): Attachment {
  const file = { id: snowflake(), name, data: Buffer.from(data), text: String(data), contentType };
  world.attachments.set(file.id, file);
  return file;
}
