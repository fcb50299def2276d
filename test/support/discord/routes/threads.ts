import { ChannelType } from 'discord-api-types/v10';
import * as z from 'zod';
import { changeThread, refuseIfArchived, refuseIfLocked, startThread } from '../channels';
import { parsed, threadSchema } from '../limits';
import type { Channel } from '../model';
import { channelPayload } from '../payloads';
import { can, need } from '../permissions';
import { TooMany } from '../rate-limits';
import { limitOf, type Call, type Routes } from '../request';
import { channelOf, guildOf, messageOf } from './reach';

const RENAMES = { allowed: 2, within: 10 * 60_000 };

const loneSchema = threadSchema.extend({
  type: z.literal([ChannelType.PublicThread, ChannelType.PrivateThread]).optional(),
});
const changeSchema = threadSchema.extend({ archived: z.boolean(), locked: z.boolean() }).partial();

export const THREAD_ROUTES: Routes = {
  'GET /channels/:channel': (call) => channelPayload(channelOf(call), call.bot.id),
  'PATCH /channels/:channel': change,
  'POST /channels/:channel/messages/:message/threads': (call) => {
    const { name, auto_archive_duration: idleMinutes } = parsed(threadSchema, call.body);
    const from = messageOf(call, 'CreatePublicThreads');
    const plan = { name, idleMinutes, from };
    return channelPayload(startThread(call.world, from.channel, call.bot.user, plan));
  },
  'POST /channels/:channel/threads': (call) => {
    const body = parsed(loneSchema, call.body);
    // Private is Discord's default, and the invite does not allow it.
    const { name, auto_archive_duration: idleMinutes, type = ChannelType.PrivateThread } = body;
    const isPublic = type === ChannelType.PublicThread;
    const parent = channelOf(call, isPublic ? 'CreatePublicThreads' : 'CreatePrivateThreads');
    const plan = { name, idleMinutes, type };
    return channelPayload(startThread(call.world, parent, call.bot.user, plan));
  },
  'PUT /channels/:channel/thread-members/@me': (call) => refuseIfArchived(channelOf(call)),
  'PUT /channels/:channel/thread-members/:user': (call) => {
    call.world.user(call.params.user);
    refuseIfArchived(channelOf(call, 'SendMessagesInThreads'));
  },
  'GET /guilds/:guild/threads/active': (call) => {
    const guild = guildOf(call);
    const threads = call.world.threads.filter(
      (each) => each.guild === guild && !each.isArchived && can(each, call.bot.id, 'ViewChannel'),
    );
    return { threads: threads.reverse().map((each) => channelPayload(each)), members: [] };
  },
  'GET /channels/:channel/threads/archived/public': (call) => {
    const parent = channelOf(call, 'ReadMessageHistory');
    const { before } = call.query;
    const limit = limitOf(call, 50, 100);
    const archived = call.world.threads
      .filter((each) => each.parent === parent && each.isArchived)
      .filter(({ archivedAt }) => !before || Date.parse(archivedAt) < Date.parse(before))
      .sort((one, other) => other.archivedAt.localeCompare(one.archivedAt));
    const threads = archived.slice(0, limit).map((each) => channelPayload(each));
    return { threads, members: [], has_more: archived.length > limit };
  },
};

function change(call: Call): object {
  const { world, bot } = call;
  const { name, archived, locked, auto_archive_duration } = parsed(changeSchema, call.body);
  const thread = channelOf(call);
  const onlyWakes = archived === false && name === undefined && locked === undefined;
  refuseIfLocked(thread);
  if (!thread.parent) {
    need(thread, bot.id, 'ManageChannels');
  } else if (locked !== undefined || (!onlyWakes && thread.ownerId !== bot.id)) {
    need(thread, bot.id, 'ManageThreads');
  }
  if (archived !== false) {
    refuseIfArchived(thread);
  }
  if (name !== undefined && name !== thread.name) {
    countRename(thread, world.now);
  }
  changeThread(world, thread, {
    name: name ?? thread.name,
    isArchived: archived ?? thread.isArchived,
    isLocked: locked ?? thread.isLocked,
    idleMinutes: auto_archive_duration ?? thread.idleMinutes,
  });
  return channelPayload(thread);
}

function countRename(thread: Channel, now: number): void {
  const recent = thread.renamedAt.filter((time) => now - time < RENAMES.within);
  if (recent.length >= RENAMES.allowed) {
    throw new TooMany((recent[0] + RENAMES.within - now) / 1000);
  }
  thread.renamedAt = [...recent, now];
}
