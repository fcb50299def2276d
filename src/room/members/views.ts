import type { Ledger } from '../../ledger/ledger';
import type { FormerMember, Member, Newcomer } from '../../ledger/members/roster';

export type { FormerMember, Member, Newcomer };

/** Anyone who can write to the database can announce keys without end. */
const MOST_WAITING = 50;

export interface MembersView {
  /** The shared room's name. */
  room: string;
  /** The founder's fingerprint. */
  founder: string;
  me: { home: string; name: string; standing: 'founder' | 'member' | 'waiting' | 'removed' };
  /** The founder first, then in order of admission. This home is among them once admitted. */
  members: Member[];
  /** The first few homes that have announced themselves and await admission, this one too. */
  waiting: Newcomer[];
  /** How many more wait. */
  moreWaiting: number;
  removed: FormerMember[];
}

/** Undefined unless the room is shared. */
export function describeMembers({ members: { roster }, home }: Ledger): MembersView | undefined {
  if (!roster) {
    return undefined;
  }
  const { room, founder, members, waiting, removed } = roster;
  const name = (members.get(home) ?? removed.get(home) ?? waiting.get(home))?.name ?? '';
  const inside = home === founder ? 'founder' : 'member';
  const outside = removed.has(home) ? 'removed' : 'waiting';
  return {
    room,
    founder,
    me: { home, name, standing: members.has(home) ? inside : outside },
    members: [...members.values()],
    waiting: [...waiting.values()].slice(0, MOST_WAITING),
    moreWaiting: Math.max(waiting.size - MOST_WAITING, 0),
    removed: [...removed.values()],
  };
}
