import { once } from 'node:events';
import { messageOf } from '../../common/errors';
import { roomStorage } from '../../room/home';
import { readEndpoint } from '../../room/remote/endpoint';
import { describeParty } from '../../room/remote/party';
import type { SharedRoom } from '../../room/remote/shared-room';
import { accessFrom, URL_VARIABLE } from '../../room/sharing/access';
import { NO_ACCESS, syncSentence } from '../../room/sharing/wording';
import { refuseAgents, withRoom } from '../as-owner';
import { linger } from '../linger';
import type { Invocation } from '../command';
import { Interruptions } from '../interruptions';
import type { Output } from '../output';
import { Settings } from '../settings';
import { seemsShared, standingTeller } from './standing';

const PROGRESS_MS = 2000;
/** A database that is silent must not hold a prompt back for long. */
const PROMPT_PATIENCE_MS = 3000;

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
  if (!isMeantToSync(room)) {
    return;
  }
  const failure = await sync(room, output, interruptions).catch(messageOf);
  if (failure !== undefined) {
    log.warn(failure);
  }
}

/** The same, but Ctrl-C also calls off what was to follow. */
export async function syncBeforeChange(
  room: SharedRoom,
  invocation: Invocation,
  interruptions: Interruptions,
): Promise<void> {
  await syncOrWarn(room, invocation, interruptions);
  if (interruptions.any.aborted) {
    throw new Error('Interrupted. Nothing was changed.');
  }
}

/**
 * Fetches the notes that members have added or invalidated while the room was closed, so that they
 * go with the prompt, as does how the edits of a conversation that goes on have fared with them. A
 * failure is told of when the command syncs again at its end.
 */
export async function syncBeforePrompt(
  room: SharedRoom,
  { flags, output }: Invocation,
  interruptions: Interruptions,
): Promise<void> {
  if (!room.isHolder || !isMeantToSync(room)) {
    return;
  }
  await sync(room, output, interruptions, PROMPT_PATIENCE_MS).catch(() => undefined);
  if (flags.has('continue') && room.view.members && !interruptions.any.aborted) {
    // Working the offers out also notes the edits that have lost.
    await room.run({ type: 'listOffers' }).catch(() => undefined);
  }
  if (interruptions.any.aborted) {
    throw new Error('Interrupted before the prompt was sent.');
  }
}

/** Answers with why it could not, if the room is meant to be shared. */
export async function sync(
  room: SharedRoom,
  output: Output,
  interruptions: Interruptions,
  patienceMs?: number,
): Promise<string | undefined> {
  // What a stopped turn has recorded is still worth sending.
  const signal = interruptions.stop.aborted ? interruptions.quit : interruptions.any;
  const progress = showProgress(room, output);
  try {
    const interrupted = signal.aborted ? undefined : once(signal, 'abort').then(() => undefined);
    const outcome =
      interrupted && (await Promise.race([room.run({ type: 'syncNow', patienceMs }), interrupted]));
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
  if (!seemsShared(invocation)) {
    return;
  }
  // An agent may read, and the room that started it syncs by itself.
  try {
    await refuseAgents(invocation);
  } catch {
    return;
  }
  const interruptions = new Interruptions();
  const tellStanding = standingTeller(invocation);
  try {
    const { roomOptions, setting } = new Settings(invocation);
    if (!readEndpoint(roomStorage(home, folder)) && !accessFrom(process.env, setting)) {
      throw new Error(NO_ACCESS);
    }
    await withRoom(roomOptions, { kind: 'command', signal: interruptions.any }, async (room) => {
      await syncOrWarn(room, invocation, interruptions);
      tellStanding(room);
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

function isMeantToSync({ view: { sharing, members } }: SharedRoom): boolean {
  return Boolean(sharing ?? members ?? process.env[URL_VARIABLE]);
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
