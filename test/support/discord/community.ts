import { randomBytes } from 'node:crypto';
import { ChannelType, GatewayDispatchEvents as Event, type APIUser } from 'discord-api-types/v10';
import { until } from '../room';
import { announceChannel, changeThread, deleteChannel } from './channels';
import { wholeGuild } from './gateway';
import { Channel, type Application, type Guild, type Message } from './model';
import { rolePayload } from './payloads';
import { INVITED, bitsOf, type Permission } from './permissions';
import { Person } from './person';
import { snowflake } from './snowflakes';
import { World } from './world';

export interface TestBot extends Application {
  name: string;
  mention: string;
  /** What the mention picker often inserts. */
  roleMention: string;
}

/** A part of a message's text, a pattern for it, or a test of the whole message. */
export type MessageMatch = string | RegExp | ((message: Message) => unknown);

/** Who and what is on the loopback Discord, and what an administrator does there. */
export class Community {
  readonly world = new World();
  /** Owns the guild and every application. */
  readonly owner = this.#person('olive');
  readonly guild = this.addGuild('Workshop');
  readonly channel = this.addChannel('agents');
  readonly human = this.addPerson('hana');
  readonly stranger = this.addPerson('sam');
  /** Somebody else's bot, which a test speaks for. */
  readonly peer = this.addPerson('peer', { isBot: true });

  constructor() {
    this.world.applicationOwner = this.owner.user;
  }

  /** Oldest first. */
  get threads(): Channel[] {
    return this.world.threads;
  }

  /** In every channel, thread and DM. */
  get messages(): Message[] {
    return [...this.world.channels.values()].flatMap(({ posts }) => posts);
  }

  /** Waits for a message, which may be there already or come to match by an edit. */
  async message(channel: Channel, match: MessageMatch): Promise<Message> {
    const fits = (message: Message): unknown => {
      if (typeof match === 'function') {
        return match(message);
      }
      return typeof match === 'string' ? message.text.includes(match) : match.test(message.text);
    };
    return until(() => channel.posts.find(fits)).catch((cause: unknown) => {
      const texts = JSON.stringify(channel.texts, undefined, 2);
      throw new Error(`Nothing in ${channel.name} matches ${String(match)}: ${texts}`, { cause });
    });
  }

  /** Waits for the thread of a message, or for the one that a link opens. */
  thread(from: Message | string): Promise<Channel> {
    const id = typeof from === 'string' ? from.split('/').at(-1) : from.id;
    return until(() => this.world.channels.get(id));
  }

  addGuild(name: string): Guild {
    const id = snowflake();
    const roles = [{ id, name: '@everyone', permissions: bitsOf(['ViewChannel']) }];
    const guild = { id, name, ownerId: this.owner.id, roles, members: new Map() };
    guild.members.set(this.owner.id, []);
    this.world.guilds.push(guild);
    return guild;
  }

  addChannel(name: string, { guild = this.guild, type = ChannelType.GuildText } = {}): Channel {
    const channel = Object.assign(new Channel(type, name), { guild });
    this.world.channels.set(channel.id, channel);
    announceChannel(this.world, Event.ChannelCreate, channel);
    return channel;
  }

  addPerson(name: string, { isBot = false, isMember = true } = {}): Person {
    const person = this.#person(name, isBot);
    if (isMember) {
      this.guild.members.set(person.id, []);
    }
    return person;
  }

  addBot(name: string, { isInvited = true, hasMessageContent = true } = {}): TestBot {
    const { id, user, mention } = this.#person(name, true);
    const role = { id: snowflake(), name, permissions: INVITED, botId: id };
    const bot: TestBot = {
      ...{ id, name, user, role, mention, hasMessageContent },
      ...{ commands: [], registrations: 0, logins: 0, resumes: 0 },
      token: tokenFor(id),
      roleMention: `<@&${role.id}>`,
    };
    this.world.bots.push(bot);
    if (isInvited) {
      this.invite(bot);
    }
    return bot;
  }

  invite(bot: Application, guild = this.guild): void {
    guild.roles.push(bot.role);
    guild.members.set(bot.id, [bot.role.id]);
    this.#tell(bot, Event.GuildCreate, wholeGuild(this.world, guild, bot));
  }

  /** Leaves a bot's role with what the invite asks for, except these. */
  withhold(bot: Application, ...permissions: Permission[]): void {
    bot.role.permissions = INVITED & ~bitsOf(permissions);
    const role = rolePayload(bot.role, this.guild.roles.indexOf(bot.role));
    this.#tell(bot, Event.GuildRoleUpdate, { guild_id: this.guild.id, role });
  }

  /** `target` is a member, a role, or the guild for everyone. */
  overwrite(
    channel: Channel,
    target: { id: string },
    { allow = [], deny = [] }: { allow?: Permission[]; deny?: Permission[] },
  ): void {
    channel.overwrites.set(target.id, { allow: bitsOf(allow), deny: bitsOf(deny) });
    announceChannel(this.world, Event.ChannelUpdate, channel);
  }

  archive(thread: Channel): void {
    changeThread(this.world, thread, { isArchived: true });
  }

  lock(thread: Channel): void {
    changeThread(this.world, thread, { isArchived: true, isLocked: true });
  }

  unlock(thread: Channel): void {
    changeThread(this.world, thread, { isLocked: false });
  }

  deleteChannel(channel: Channel): void {
    deleteChannel(this.world, channel);
  }

  #person(username: string, isBot = false): Person {
    const plain = { discriminator: '0', global_name: null, avatar: null };
    const user: APIUser = { ...plain, id: snowflake(), username, bot: isBot || undefined };
    this.world.users.set(user.id, user);
    return new Person(this.world, user);
  }

  #tell(only: Application, type: Event, data: object): void {
    this.world.events.emit({ type, only, dataFor: () => data });
  }
}

export function tokenFor(userId: string): string {
  const parts = [Buffer.from(userId), randomBytes(4), randomBytes(28)];
  return parts.map((part) => part.toString('base64url')).join('.');
}
