import {
  ChannelType,
  Routes,
  type APIChannel,
  type APIGuildMember,
  type APIRole,
  type APITextChannel,
} from 'discord-api-types/v10';
import { RefusalError, type Self } from '../gateway/contract';
import { missingPermissions } from './permissions';

/** Rejects as `Bot.request` does. */
export type Get = <Result>(route: `/${string}`) => Promise<Result>;

export interface Inspection {
  /** Absent if the bot cannot use the channel at all. */
  place?: Pick<Self, 'guildId' | 'roleId'>;
  /** Each says what to fix, and where. */
  problems: string[];
}

const NOT_FOUND = 404;
const LIST = new Intl.ListFormat('en-GB');

export async function inspectChannel(
  get: Get,
  channelId: string,
  userId: string,
): Promise<Inspection> {
  try {
    const channel = await get<APIChannel>(Routes.channel(channelId));
    return channel.type === ChannelType.GuildText && channel.guild_id
      ? await inspectPermissions(get, channel, channel.guild_id, userId)
      : {
          problems: [
            `The channel ${channelId} is not a server’s text channel. Choose one that is.`,
          ],
        };
  } catch (error) {
    if (!(error instanceof RefusalError)) {
      throw error;
    }
    const problem =
      error.status === NOT_FOUND
        ? `Discord has no channel ${channelId}. Correct "channelId", or run "Quipu: Connect Discord".`
        : `The bot cannot see the channel ${channelId}. Invite it to that server, and allow it ` +
          'View Channel under Edit Channel > Permissions.';
    return { problems: [problem] };
  }
}

async function inspectPermissions(
  get: Get,
  channel: APITextChannel,
  guildId: string,
  userId: string,
): Promise<Inspection> {
  const [roles, member] = await Promise.all([
    get<APIRole[]>(Routes.guildRoles(guildId)),
    get<APIGuildMember>(Routes.guildMember(guildId, userId)),
  ]);
  const overwrites = channel.permission_overwrites ?? [];
  const standing = { guildId, userId, roleIds: member.roles, roles, overwrites };
  const { ungranted, denied } = missingPermissions(standing);
  const role = roles.find(({ tags }) => tags?.bot_id === userId);
  const problems: string[] = [];
  if (ungranted.length > 0) {
    const holder = role ? `its role "${role.name}"` : 'one of its roles';
    problems.push(
      `The bot lacks ${LIST.format(ungranted)}. Turn that on for ${holder} under Server Settings > Roles.`,
    );
  }
  if (denied.length > 0) {
    problems.push(
      `#${channel.name} denies the bot ${LIST.format(denied)}. Allow it that under Edit Channel > Permissions.`,
    );
  }
  return { place: { guildId, roleId: role?.id }, problems };
}
