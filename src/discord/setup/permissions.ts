import {
  PermissionFlagsBits as Bits,
  type APIOverwrite,
  type APIRole,
} from 'discord-api-types/v10';

/** By the names that Discord's settings show. */
const NEEDED: Record<string, bigint> = {
  'View Channel': Bits.ViewChannel,
  'Send Messages': Bits.SendMessages,
  'Send Messages in Threads': Bits.SendMessagesInThreads,
  'Create Public Threads': Bits.CreatePublicThreads,
  'Read Message History': Bits.ReadMessageHistory,
  'Add Reactions': Bits.AddReactions,
  'Embed Links': Bits.EmbedLinks,
  'Attach Files': Bits.AttachFiles,
  'Pin Messages': Bits.PinMessages,
};

export const NEEDED_PERMISSIONS = union(Object.values(NEEDED));

/** All that decides what a member may do in a channel. */
export interface Standing {
  guildId: string;
  userId: string;
  /** The member's, without @everyone, whose id is the server's. */
  roleIds: string[];
  roles: Pick<APIRole, 'id' | 'permissions'>[];
  overwrites: Pick<APIOverwrite, 'id' | 'allow' | 'deny'>[];
}

export interface Missing {
  /** No role of the member grants these. */
  ungranted: string[];
  /** The channel takes these away, so no role would help. */
  denied: string[];
}

export function missingPermissions(standing: Standing): Missing {
  const { guildId, roleIds, roles } = standing;
  const own = roles.filter(({ id }) => id === guildId || roleIds.includes(id));
  const granted = union(own.map(({ permissions }) => permissions));
  if (granted & Bits.Administrator) {
    return { ungranted: [], denied: [] };
  }
  const denied = lacking(inChannel(NEEDED_PERMISSIONS, standing));
  const ungranted = lacking(inChannel(granted, standing)).filter((name) => !denied.includes(name));
  return { ungranted, denied };
}

/** Discord applies the overwrite of @everyone, then those of the roles as one, then the member's. */
function inChannel(granted: bigint, { guildId, userId, roleIds, overwrites }: Standing): bigint {
  return [[guildId], roleIds, [userId]].reduce((held, ids) => {
    const level = overwrites.filter(({ id }) => ids.includes(id));
    return (held & ~union(level.map(({ deny }) => deny))) | union(level.map(({ allow }) => allow));
  }, granted);
}

function lacking(held: bigint): string[] {
  return Object.entries(NEEDED).flatMap(([name, bit]) => (held & bit ? [] : [name]));
}

function union(sets: (string | bigint)[]): bigint {
  return sets.reduce<bigint>((all, each) => all | BigInt(each), 0n);
}
