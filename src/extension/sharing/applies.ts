import type { RoomView } from '../../room/views';

export type SharingViews = Pick<RoomView, 'sharing' | 'members' | 'unverified'>;

/** The commands that are about one folder's room. Each is `quipu.NAME`. */
export type SharingCommand =
  | 'shareRoom'
  | 'showSharingStatus'
  | 'syncNow'
  | 'changeDatabaseUrl'
  | 'stopSharing'
  | 'showMembers'
  | 'admitMember'
  | 'changeMember'
  | 'removeMember'
  | 'showSharingReport'
  | 'dismissSharingWarnings';

/** Those that apply to a room, which has so many `warnings`. */
export function sharingCommandsFor(
  { sharing, members, unverified }: SharingViews = {},
  warnings = 0,
): SharingCommand[] {
  const isOff = sharing?.state === 'off';
  const isJoined = members !== undefined;
  const isFounder = members?.me.standing === 'founder';
  const applies: Record<SharingCommand, boolean> = {
    shareRoom: !isJoined || isOff,
    showSharingStatus: isJoined || sharing !== undefined,
    syncNow: isJoined && !isOff,
    changeDatabaseUrl: isJoined && !isOff,
    stopSharing: isJoined,
    showMembers: isJoined,
    admitMember: isFounder,
    changeMember: isFounder,
    removeMember: isFounder && members.members.length + members.waiting.length > 1,
    showSharingReport: warnings > 0 || unverified !== undefined,
    dismissSharingWarnings: warnings > 0,
  };
  return (Object.keys(applies) as SharingCommand[]).filter((name) => applies[name]);
}

/** What the menu of a member's row in the agent list goes by. */
export function memberTraitsOf({ members }: SharingViews = {}, home: string): string {
  const isGoverned =
    members?.me.standing === 'founder' &&
    home !== members.founder &&
    members.members.some((member) => member.home === home);
  return isGoverned ? 'member governed' : 'member';
}
