import { existsSync } from 'node:fs';
import { counted } from '../../common/counted';
import { ledgerFolder } from '../../room/home';
import type { MembersView } from '../../room/members/views';
import type { SharedRoom } from '../../room/remote/shared-room';
import { accessFrom, URL_VARIABLE } from '../../room/sharing/access';
import { isCaughtUp } from '../../room/sharing/caught-up';
import { sharingFile } from '../../room/sharing/files';
import type { Invocation } from '../command';
import type { Settings } from '../settings';

/** Told from its files, so the room need not be open. */
function hasJoined(invocation: Invocation): boolean {
  return existsSync(sharingFile(invocation, 'progress'));
}

export function seemsShared(invocation: Invocation): boolean {
  return hasJoined(invocation) || Boolean(process.env[URL_VARIABLE]);
}

/** Whether opening would make a room of a folder that has none, and is not meant to be shared. */
export function hasNothingToShare(
  { home, folder }: Invocation,
  setting: Settings['setting'],
): boolean {
  return !existsSync(ledgerFolder(home, folder)) && !accessFrom(process.env, setting);
}

/** For a command that does not sync, whose answer would look like that of the shared room. */
export function noteIfNeverSynced(invocation: Invocation): void {
  if (seemsShared(invocation) && !hasJoined(invocation)) {
    invocation.output.note(
      `${URL_VARIABLE} is set, but this room has never synced. "quipu team sync" does that.`,
    );
  }
}

/**
 * Call it before the room is opened, and its answer after syncing. Otherwise nothing would show
 * that a mistyped name has founded a new room, or that this home's work counts for nobody else.
 */
export function standingTeller(invocation: Invocation): (room: SharedRoom) => void {
  const isNew = !hasJoined(invocation);
  return ({ view: { members, sharing } }) => {
    // Until it has caught up, an admission may be yet to come.
    if (members && isCaughtUp(sharing)) {
      const lines = [isNew && beginningOf(members), waitingOf(members), exclusionOf(members)];
      lines.forEach((line) => line && invocation.output.note(line));
    }
  };
}

/** Why this home's records count for no other, if they do not. */
export function exclusionOf({ me }: MembersView): string | undefined {
  switch (me.standing) {
    case 'waiting':
      return `This home is not admitted yet. Give the founder its fingerprint, ${me.home}.`;
    case 'removed':
      return 'The founder has removed this home, so what it records counts for no other.';
    case 'founder':
    case 'member':
      return undefined;
  }
}

function beginningOf({ room, me, members }: MembersView): string {
  const company = members.length === 1 ? ' and only member' : '';
  return me.standing === 'founder'
    ? `This room is now shared as "${room}". You are its founder${company}.`
    : `This room has joined the shared room "${room}".`;
}

function waitingOf({ me, waiting, moreWaiting }: MembersView): string | undefined {
  return me.standing === 'founder' && waiting.length > 0
    ? `Waiting to be admitted: ${counted(waiting.length + moreWaiting, 'key')}. See "quipu team".`
    : undefined;
}
