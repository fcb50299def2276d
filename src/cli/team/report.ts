import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Report } from '../../ledger/members/report';
import type { MembersView } from '../../room/members/views';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { SharingView } from '../../room/sharing/views';
import { syncSentence } from '../../room/sharing/wording';
import type { Invocation } from '../command';
import { Notices } from '../notices';
import type { Settings } from '../settings';
import { exclusionOf } from './standing';

const PROGRESS_MS = 2000;

/** For as long as it serves: follows the settings, and tells each change of state on stderr. */
export function serveSharing(
  room: SharedRoom,
  settings: Settings,
  { output, log }: Invocation,
): Disposable {
  const notices = new Notices(output);
  let told = { state: '', time: 0 };
  room.watchRoom(({ sharing, members, unverified }) => {
    const state = sharing && stateToTell(sharing);
    const isProgressDue = state === 'catchingUp' && performance.now() - told.time >= PROGRESS_MS;
    if (sharing && state && (state !== told.state || isProgressDue)) {
      told = { state, time: performance.now() };
      output.note(syncSentence(sharing));
    }
    // Until it has caught up, an admission may be yet to come.
    if (sharing && sharing.state !== 'connecting' && sharing.state !== 'catchingUp') {
      notices.show([...(members ? admissionsOf(members) : []), ...suspicionsOf(unverified)]);
    }
  });
  return settings.onDidChangeUserFile(() => {
    if (room.isHolder) {
      room.run({ type: 'loadSharing' }).catch((error: unknown) => log.warn(messageOf(error)));
    }
  });
}

/** Records wait for a moment all the time, which is no news. */
function stateToTell(sharing: SharingView): string | undefined {
  if (sharing.state === 'sending' || sharing.state === 'connecting') {
    return undefined;
  }
  return 'reason' in sharing ? sharing.reason : sharing.state;
}

/** Without counts, or a forger could add a line with each row. */
function suspicionsOf(report: Report | undefined): string[] {
  return (report?.findings ?? [])
    .filter(({ isSuspicious }) => isSuspicious)
    .map(({ home }) => `warning: The key ${home} has signed suspicious records. See "quipu team".`);
}

function admissionsOf(members: MembersView): string[] {
  if (members.me.standing === 'founder') {
    return members.waiting.map(({ home, name }) => `The key ${home} asks to join as "${name}".`);
  }
  const exclusion = exclusionOf(members);
  return exclusion === undefined ? [] : [exclusion];
}
