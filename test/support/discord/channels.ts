import {
  ChannelType,
  RESTJSONErrorCodes as Code,
  GatewayDispatchEvents as Event,
  GatewayIntentBits as Intent,
  MessageType,
  type APIUser,
} from 'discord-api-types/v10';
import { announce, notify } from './messages';
import { Channel, type Message } from './model';
import { channelPayload } from './payloads';
import { Malformed, Refusal } from './refusal';
import type { World } from './world';

export interface ThreadPlan {
  name: string;
  idleMinutes?: number;
  type?: ChannelType;
  /** The thread takes this message's id. */
  from?: Message;
}

export function startThread(world: World, parent: Channel, by: APIUser, plan: ThreadPlan): Channel {
  const { name, from, idleMinutes = 1440, type = ChannelType.PublicThread } = plan;
  if (parent.isDm || parent.parent) {
    const code = Code.CannotExecuteActionOnThisChannelType;
    throw new Malformed('Cannot execute action on this channel type', code);
  }
  if (from && world.channels.has(from.id)) {
    const code = Code.ThreadAlreadyCreatedForMessage;
    throw new Refusal(400, code, 'A thread has already been created for this message');
  }
  const thread = new Channel(type, name, from?.id);
  Object.assign(thread, { parent, guild: parent.guild, ownerId: by.id, idleMinutes });
  world.channels.set(thread.id, thread);
  announceChannel(world, Event.ThreadCreate, thread, { newly_created: true });
  if (from) {
    const reference = { type: 0, channel_id: parent.id, message_id: from.id };
    announce(world, Event.MessageUpdate, from);
    notify(world, thread, by, { type: MessageType.ThreadStarterMessage, reference });
  } else {
    const reference = { type: 0, channel_id: thread.id };
    notify(world, parent, by, { type: MessageType.ThreadCreated, content: name, reference });
  }
  return thread;
}

export function changeThread(
  world: World,
  thread: Channel,
  change: Partial<Pick<Channel, 'name' | 'isArchived' | 'isLocked' | 'idleMinutes'>>,
): void {
  if (change.isArchived !== undefined && change.isArchived !== thread.isArchived) {
    thread.archivedAt = new Date().toISOString();
  }
  Object.assign(thread, change);
  announceChannel(world, Event.ThreadUpdate, thread);
}

/** What sending does to an archived thread. */
export function wake(world: World, channel: Channel): void {
  refuseIfLocked(channel);
  if (channel.isArchived) {
    changeThread(world, channel, { isArchived: false });
  }
}

export function refuseIfLocked(channel: Channel): void {
  if (channel.isLocked) {
    throw new Refusal(403, Code.ThreadLocked, 'Thread is locked');
  }
}

export function refuseIfArchived(channel: Channel): void {
  if (channel.isArchived) {
    throw new Refusal(400, Code.InvalidActionOnArchivedThread, 'Thread is archived');
  }
}

/** The threads of a channel go with it, unannounced. */
export function deleteChannel(world: World, channel: Channel): void {
  const threads = world.threads.filter(({ parent }) => parent === channel);
  [channel, ...threads].forEach(({ id }) => world.channels.delete(id));
  announceChannel(world, channel.parent ? Event.ThreadDelete : Event.ChannelDelete, channel);
}

export function dmBetween(world: World, ...recipients: [APIUser, APIUser]): Channel {
  const isTheirs = (channel: Channel) =>
    recipients.every((one) => channel.recipients.includes(one));
  const dm =
    [...world.channels.values()].find(isTheirs) ??
    Object.assign(new Channel(ChannelType.DM, 'DM'), { recipients });
  world.channels.set(dm.id, dm);
  return dm;
}

export function announceChannel(world: World, type: Event, channel: Channel, more = {}): void {
  const data = { ...channelPayload(channel), ...more };
  // A bot hears of a channel that it cannot see, but not of the threads in it.
  const audience = channel.parent
    ? [{ channel }]
    : world.bots.filter(({ id }) => channel.guild.members.has(id)).map((only) => ({ only }));
  for (const each of audience) {
    world.events.emit({ ...each, type, intent: Intent.Guilds, dataFor: () => data });
  }
}
