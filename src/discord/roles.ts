import type { Role } from '../ledger/record';
import type { BridgeParts } from './parts';

/** `look` reads the room's story, `talk` prompts an agent, and `decide` is all else. */
export type Deed = 'look' | 'talk' | 'decide';

const MAY: Record<Role, Deed[]> = {
  owner: ['look', 'talk', 'decide'],
  human: ['look', 'talk'],
  agent: ['talk'],
};

type Roster = Pick<BridgeParts, 'settings' | 'bots'>;

/** Undefined for a stranger. The room's own bots are each other's peers. */
export function roleOf({ settings, bots }: Roster, userId: string): Role | undefined {
  // First, so that no mistake in the setting lets an agent act as a person.
  if (bots.some(({ self }) => self?.userId === userId) || settings.peers?.includes(userId)) {
    return 'agent';
  }
  if (userId === settings.ownerId) {
    return 'owner';
  }
  return settings.humans?.includes(userId) ? 'human' : undefined;
}

/** The one check for messages, buttons, reactions and commands. */
export function may(roster: Roster, userId: string, deed: Deed): boolean {
  const role = roleOf(roster, userId);
  return role !== undefined && MAY[role].includes(deed);
}
