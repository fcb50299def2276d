import {
  ApplicationFlags,
  ChannelType,
  Routes,
  type APIApplication,
  type APIGuild,
  type APIGuildCategoryChannel,
  type APIGuildMember,
  type APITextChannel,
  type APIUser,
  type RESTGetAPICurrentUserGuildsResult,
} from 'discord-api-types/v10';
import { RefusalError } from '../gateway/contract';
import { isWellFormed, tidyToken } from '../gateway/token';
import { INTENT_IS_OFF, PORTAL_URL, TOKEN_IS_MALFORMED } from './advice';
import { inspectChannel, type Get } from './inspect-channel';
import { NEEDED_PERMISSIONS } from './permissions';
import { BadTokenError, readerFor, type Access } from './reader';

export interface Named {
  id: string;
  name: string;
}

export interface TextChannel extends Named {
  category?: string;
}

export interface Person extends Named {
  username: string;
}

export interface OwnerCandidate extends Person {
  /** Why they are offered, such as "Owns the server". */
  reason: string;
}

const MESSAGE_CONTENT =
  ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

/** What "Connect Discord" can learn with a bot's token. Each answer is fresh, and nothing is changed. */
export class BotAccount {
  private constructor(
    private readonly get: Get,
    /** As it should be stored. */
    readonly token: string,
    readonly bot: Named,
    readonly application: Named,
  ) {}

  /** Rejects with a `BadTokenError` if the fault is the token's. */
  static async open(access: Access): Promise<BotAccount> {
    const token = tidyToken(access.token);
    if (!isWellFormed(token)) {
      throw new BadTokenError(token ? TOKEN_IS_MALFORMED : 'The token is empty.');
    }
    const get = readerFor({ ...access, token });
    const user = await get<APIUser>(Routes.user());
    const { id, name } = await get<APIApplication>(Routes.currentApplication());
    return new BotAccount(get, token, { id: user.id, name: user.username }, { id, name });
  }

  /** Adds the bot to a server, with the permissions that it needs and no more. */
  get inviteUrl(): string {
    const query = new URLSearchParams({
      client_id: this.application.id,
      scope: 'bot applications.commands',
      permissions: String(NEEDED_PERMISSIONS),
    });
    return `https://discord.com/oauth2/authorize?${query.toString()}`;
  }

  /** Where its token and its intents are. */
  get portalUrl(): string {
    return `${PORTAL_URL}/${this.application.id}/bot`;
  }

  async servers(): Promise<Named[]> {
    const guilds = await this.get<RESTGetAPICurrentUserGuildsResult>(Routes.userGuilds());
    return guilds.map(({ id, name }) => ({ id, name }));
  }

  /** In the order of Discord's sidebar. Those that the bot cannot see are among them. */
  async textChannels(guildId: string): Promise<TextChannel[]> {
    type Listed = APITextChannel | APIGuildCategoryChannel;
    const all = await this.get<Listed[]>(Routes.guildChannels(guildId));
    const categoryOf = (channel: Listed): Listed | undefined =>
      all.find(({ id }) => id === channel.parent_id);
    const rank = (channel: Listed): number => categoryOf(channel)?.position ?? -1;
    return all
      .filter(({ type }) => type === ChannelType.GuildText)
      .sort((one, other) => rank(one) - rank(other) || one.position - other.position)
      .map((each) => ({ id: each.id, name: each.name, category: categoryOf(each)?.name }));
  }

  /** The likeliest first. */
  async ownerCandidates(guildId: string): Promise<OwnerCandidate[]> {
    const { owner, team } = await this.get<APIApplication>(Routes.currentApplication());
    const guild = await this.get<APIGuild>(Routes.guild(guildId));
    const serverOwner = await this.get<APIUser>(Routes.user(guild.owner_id));
    // The `owner` of a team's application is no person.
    const makers = team ? team.members.map(({ user }) => user) : owner ? [owner] : [];
    const reason = team ? 'In the application’s team' : 'Owns the application';
    return [
      ...makers.map((user) => ({ ...personOf(user), reason })),
      { ...personOf(serverOwner), reason: 'Owns the server' },
    ].filter(({ id }, index, all) => all.findIndex((each) => each.id === id) === index);
  }

  /** The people in a server with that id or mention, or whose name starts so. No bot is among them. */
  async findPeople(guildId: string, text: string): Promise<Person[]> {
    const wanted = text.trim();
    const id = /^(?:<@!?)?(\d{15,20})>?$/.exec(wanted)?.[1];
    const members = id
      ? await this.#member(guildId, id)
      : await this.#search(guildId, wanted.replace(/^@/, ''));
    return members.filter(({ user }) => !user.bot).map(({ user }) => personOf(user));
  }

  /** What to fix, and where, before the bot works in that channel for that owner. */
  async problems(channelId: string, ownerId?: string): Promise<string[]> {
    const { flags } = await this.get<APIApplication>(Routes.currentApplication());
    const { place, problems } = await inspectChannel(this.get, channelId, this.bot.id);
    const isAbsent = place && ownerId && (await this.#member(place.guildId, ownerId)).length === 0;
    return [
      ...(flags & MESSAGE_CONTENT ? [] : [INTENT_IS_OFF]),
      ...problems,
      ...(isAbsent
        ? [`The owner (${ownerId}) is not in that server. Join it, or choose again.`]
        : []),
    ];
  }

  async #member(guildId: string, userId: string): Promise<APIGuildMember[]> {
    try {
      return [await this.get<APIGuildMember>(Routes.guildMember(guildId, userId))];
    } catch (error) {
      if (error instanceof RefusalError) {
        return [];
      }
      throw error;
    }
  }

  async #search(guildId: string, query: string): Promise<APIGuildMember[]> {
    const search = new URLSearchParams({ query, limit: '25' }).toString();
    return query ? this.get(`${Routes.guildMembersSearch(guildId)}?${search}`) : [];
  }
}

function personOf({ id, username, global_name: name }: APIUser): Person {
  return { id, name: name ?? username, username };
}
