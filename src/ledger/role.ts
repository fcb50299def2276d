import * as z from 'zod';

/** Highest first. */
export const roleSchema = z.enum(['owner', 'human', 'agent']);

export type Role = z.infer<typeof roleSchema>;

/** A role that this version does not know counts as the lowest. */
export function lesserRole(claimed: string, granted: Role): Role {
  const roles = roleSchema.options;
  const role = roles.find((each) => each === claimed) ?? 'agent';
  return roles.indexOf(role) > roles.indexOf(granted) ? role : granted;
}
