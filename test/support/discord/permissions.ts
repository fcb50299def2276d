import { RESTJSONErrorCodes as Code, PermissionFlagsBits } from 'discord-api-types/v10';
import type { Channel, Guild } from './model';
import { Refusal } from './refusal';

export type Permission = keyof typeof PermissionFlagsBits;

/** What the invite link asks for. */
export const INVITED = 2252109051448384n;
const ALL = Object.values(PermissionFlagsBits).reduce((all, bit) => all | bit);

export function bitsOf(permissions: Permission[]): bigint {
  return permissions.reduce((bits, name) => bits | PermissionFlagsBits[name], 0n);
}

export function guildPermissions(guild: Guild, userId: string): bigint {
  const held = [guild.id, ...(guild.members.get(userId) ?? [])];
  const bits = guild.roles
    .filter(({ id }) => held.includes(id))
    .reduce((sum, role) => sum | role.permissions, 0n);
  return userId === guild.ownerId || bits & PermissionFlagsBits.Administrator ? ALL : bits;
}

/** Overwrites apply in three steps: for everyone, for all of a member's roles, for the member. */
export function permissionsIn(channel: Channel, userId: string): bigint {
  const { guild, recipients, overwrites } = channel.parent ?? channel;
  if (!guild) {
    return recipients.some(({ id }) => id === userId) ? INVITED : 0n;
  }
  if (!guild.members.has(userId)) {
    return 0n;
  }
  let bits = guildPermissions(guild, userId);
  if (bits === ALL) {
    return bits;
  }
  for (const ids of [[guild.id], guild.members.get(userId), [userId]]) {
    const step = ids.flatMap((id) => overwrites.get(id) ?? []);
    bits = step.reduce((left, { deny }) => left & ~deny, bits);
    bits = step.reduce((sum, { allow }) => sum | allow, bits);
  }
  return bits;
}

export function can(channel: Channel, userId: string, permission: Permission): boolean {
  const needed = bitsOf(['ViewChannel', permission]);
  return (permissionsIn(channel, userId) & needed) === needed;
}

export function need(channel: Channel, userId: string, ...permissions: Permission[]): void {
  if (!can(channel, userId, 'ViewChannel')) {
    throw new Refusal(403, Code.MissingAccess, 'Missing Access');
  }
  if (!permissions.every((permission) => can(channel, userId, permission))) {
    throw new Refusal(403, Code.MissingPermissions, 'Missing Permissions');
  }
}
