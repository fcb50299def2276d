import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import { roomStorage } from '../../room/home';
import { readEndpoint } from '../../room/remote/endpoint';
import { describeParty } from '../../room/remote/party';
import type { SharedRoom } from '../../room/remote/shared-room';
import { accessFrom, URL_VARIABLE } from '../../room/sharing/access';
import { sharingFile } from '../../room/sharing/files';
import { NO_ACCESS, syncSentence } from '../../room/sharing/wording';
import { refuseAgents, withRoom } from '../as-owner';
import { linger } from '../ask/linger';
import type { Invocation } from '../command';
import { Interruptions } from '../interruptions';
import type { Output } from '../output';
import { Settings } from '../settings';

const PROGRESS_MS = 2000;

/** A mistake must not look like sharing. A room that has joined one works on, and is warned of. */
export async function refuseHalfSharing(room: SharedRoom): Promise<void> {
  const { sharing } = room.isHolder ? await room.run({ type: 'loadSharing' }) : {};
  if (sharing?.state === 'off' && !room.view.members) {
    throw new Error(sharing.reason);
  }
}

/** Syncs if the room is shared. Not being able to is a warning. */
export async function syncOrWarn(
  room: SharedRoom,
  { output, log }: Invocation,
  interruptions: Interruptions,
): Promise<void> {
  const { sharing, members } = room.view;
  if (!sharing && !members && !process.env[URL_VARIABLE]) {
    return;
  }
  const failure = await sync(room, output, interruptions).catch(messageOf);
  if (failure !== undefined) {
    log.warn(failure);
  }
}

/** Answers with why it could not, if the room is meant to be shared. */
export async function sync(
  room: SharedRoom,
  output: Output,
  interruptions: Interruptions,
): Promise<string | undefined> {
  // What a stopped turn has recorded is still worth sending.
  const signal = interruptions.stop.aborted ? interruptions.quit : interruptions.any;
  const progress = showProgress(room, output);
  try {
    const interrupted = signal.aborted ? undefined : once(signal, 'abort').then(() => undefined);
    const outcome =
      interrupted && (await Promise.race([room.run({ type: 'syncNow' }), interrupted]));
    if (!outcome) {
      return room.view.sharing && 'Syncing was interrupted. It goes on when the room is next open.';
    }
    const { isSynced, sharing } = outcome;
    if (!sharing) {
      return room.isHolder || !process.env[URL_VARIABLE]
        ? undefined
        : `Nothing is synced: the room is held by ${describeParty(room.holder)}, which does not share it.`;
    }
    const why = 'reason' in sharing ? '' : ' The database did not answer in time.';
    return isSynced ? undefined : syncSentence(sharing) + why;
  } finally {
    progress.dispose();
  }
}

/** For a command that reads the ledger's files. It opens no room that shows no sign of being shared. */
export async function syncBeforeReading(invocation: Invocation): Promise<void> {
  const { home, folder, output, log } = invocation;
  const hasJoined = existsSync(sharingFile(invocation, 'progress'));
  if (!hasJoined && !process.env[URL_VARIABLE]) {
    return;
  }
  // An agent may read, and the room that started it syncs by itself.
  if (
    await refuseAgents(invocation).then(
      () => false,
      () => true,
    )
  ) {
    return;
  }
  const interruptions = new Interruptions();
  try {
    const { roomOptions, setting } = new Settings(invocation);
    if (!readEndpoint(roomStorage(home, folder)) && !accessFrom(process.env, setting)) {
      throw new Error(NO_ACCESS);
    }
    await withRoom(roomOptions, { kind: 'command', signal: interruptions.any }, async (room) => {
      await syncOrWarn(room, invocation, interruptions);
      await linger(room, output, interruptions);
    });
  } catch (error) {
    log.warn(`Not synced. ${messageOf(error)}`);
  } finally {
    interruptions.release();
  }
  if (interruptions.any.aborted) {
    throw new Error('Interrupted.');
  }
}

/** A short sync says nothing. */
function showProgress(room: SharedRoom, output: Output): { dispose(): void } {
  let last = performance.now();
  let hasShown = false;
  return room.watchRoom(({ sharing }) => {
    const isDue = performance.now() - last >= PROGRESS_MS;
    if (
      (sharing?.state === 'catchingUp' && (isDue || !hasShown)) ||
      (sharing?.state === 'sending' && isDue)
    ) {
      last = performance.now();
      hasShown = true;
      output.note(syncSentence(sharing));
    }
  });
}
