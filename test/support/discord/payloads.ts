import {
  MessageFlags,
  MessageType,
  OverwriteType,
  type APIAttachment,
  type APIChannel,
  type APIGuild,
  type APIGuildMember,
  type APIMessage,
  type APIRole,
} from 'discord-api-types/v10';
import type { Application, Attachment, Channel, Guild, Message, Role } from './model';
import { timeOf } from './snowflakes';
import type { World } from './world';

/** A message as one bot gets it. Without the intent, what others wrote is mostly blank. */
export function messagePayload(
  world: World,
  message: Message,
  bot: Application,
  readsContent = bot.hasMessageContent,
): APIMessage {
  const payload = lonePayload(world, message, bot, readsContent);
  if (![MessageType.Reply, MessageType.ThreadStarterMessage].includes(message.type)) {
    return payload;
  }
  const { channel_id, message_id } = message.reference;
  const earlier = world.channels.get(channel_id)?.messages.find(({ id }) => id === message_id);
  const referenced_message = earlier ? lonePayload(world, earlier, bot, readsContent) : null;
  return { ...payload, referenced_message };
}

export function channelPayload(channel: Channel, viewerId?: string): APIChannel {
  const { id, type, name, guild, parent } = channel;
  const common = { id, type, flags: 0, last_message_id: channel.messages.at(-1)?.id ?? null };
  if (!guild) {
    const recipients = channel.recipients.filter((user) => user.id !== viewerId);
    return { ...common, recipients } as APIChannel;
  }
  const inGuild = { ...common, name, guild_id: guild.id, parent_id: parent?.id ?? null };
  if (parent) {
    const thread_metadata = {
      archived: channel.isArchived,
      locked: channel.isLocked,
      auto_archive_duration: channel.idleMinutes,
      archive_timestamp: channel.archivedAt,
      create_timestamp: timeOf(id),
    };
    const counts = { message_count: channel.posts.length, member_count: 1 };
    return { ...inGuild, ...counts, owner_id: channel.ownerId, thread_metadata } as APIChannel;
  }
  const permission_overwrites = [...channel.overwrites].map(([target, { allow, deny }]) => ({
    id: target,
    type: guild.members.has(target) ? OverwriteType.Member : OverwriteType.Role,
    allow: String(allow),
    deny: String(deny),
  }));
  return { ...inGuild, position: 0, nsfw: false, permission_overwrites } as APIChannel;
}

export function guildPayload({ id, name, ownerId, roles }: Guild): APIGuild {
  const plain = { icon: null, features: [], emojis: [], stickers: [], preferred_locale: 'en-US' };
  return { ...plain, id, name, owner_id: ownerId, roles: roles.map(rolePayload) } as APIGuild;
}

export function rolePayload({ id, name, permissions, botId }: Role, position: number): APIRole {
  const colors = { primary_color: 0, secondary_color: null, tertiary_color: null };
  return {
    ...{ id, name, position, color: 0, colors, hoist: false, mentionable: false, flags: 0 },
    permissions: String(permissions),
    managed: botId !== undefined,
    tags: botId && { bot_id: botId },
  } as APIRole;
}

export function memberPayload(world: World, guild: Guild, userId: string): APIGuildMember {
  return {
    user: world.user(userId),
    roles: guild.members.get(userId) ?? [],
    ...{ nick: null, joined_at: timeOf(guild.id), deaf: false, mute: false, flags: 0 },
  } as APIGuildMember;
}

function lonePayload(
  world: World,
  message: Message,
  bot: Application,
  readsContent: boolean,
): APIMessage {
  const { id, channel, author, mentions } = message;
  const isLegible =
    readsContent || channel.isDm || author.id === bot.id || mentions.users.includes(bot.id);
  const thread = world.channels.get(id);
  const reactions = [...message.reactors].map(([name, users]) => ({
    emoji: { id: null, name },
    count: users.length,
    count_details: { normal: users.length, burst: 0 },
    me: users.includes(bot.id),
    me_burst: false,
    burst_colors: [],
  }));
  return {
    id,
    type: message.type,
    channel_id: channel.id,
    author,
    content: isLegible ? message.content : '',
    embeds: isLegible ? message.embeds : [],
    components: isLegible ? message.components : [],
    attachments: isLegible ? message.files.map((file) => filePayload(world, channel, file)) : [],
    timestamp: timeOf(id),
    edited_timestamp: message.editedAt,
    tts: false,
    pinned: message.isPinned,
    flags: message.flags | (thread ? MessageFlags.HasThread : 0),
    mentions: mentions.users.map((userId) => world.user(userId)),
    mention_roles: mentions.roles,
    mention_everyone: mentions.everyone,
    message_reference: message.reference,
    application_id: message.applicationId,
    webhook_id: message.applicationId,
    thread: thread && channelPayload(thread),
    reactions: reactions.length > 0 ? reactions : undefined,
  } as APIMessage;
}

function filePayload(world: World, channel: Channel, file: Attachment): APIAttachment {
  const { id, name, data, contentType } = file;
  const url = `${world.origin}/attachments/${channel.id}/${id}/${encodeURIComponent(name)}`;
  return { id, filename: name, size: data.length, content_type: contentType, url, proxy_url: url };
}
