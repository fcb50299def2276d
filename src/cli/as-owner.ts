import { roomStorage } from '../room/home';
import { isStartedByRoom } from '../room/remote/ancestry';
import { joinRoom, type SharedRoom } from '../room/remote/shared-room';
import type { HoldingOptions } from '../room/open-room';
import type { Invocation } from './command';
import { Interruptions } from './interruptions';
import { linger } from './linger';

const OWN_TERMINAL = 'an agent may not act as the owner. Run it from your own terminal.';

/** `storages` are those of the rooms whose processes count as agents. */
export async function refuseAgents(
  { home, folder }: Invocation,
  storages = [roomStorage(home, folder)],
): Promise<void> {
  if (process.env.QUIPU_AGENT) {
    throw new Error(`An agent started this command (QUIPU_AGENT is set), and ${OWN_TERMINAL}`);
  }
  for (const storage of storages) {
    if (await isStartedByRoom(storage)) {
      const which = storage === roomStorage(home, folder) ? 'this' : 'another';
      throw new Error(`A process of ${which} room started this command, and ${OWN_TERMINAL}`);
    }
  }
}

/**
 * Works in the room as its holder, or as a client of the process that is. When both the work and
 * the closing fail, the first failure is the cause to report.
 */
export async function withRoom(
  options: HoldingOptions,
  { kind, signal }: { kind: 'command' | 'server'; signal?: AbortSignal },
  work: (room: SharedRoom) => Promise<void>,
): Promise<void> {
  const room = await joinRoom(options, kind, { signal }).catch((error: unknown) => {
    throw error === signal?.reason ? new Error('Interrupted before the room was open.') : error;
  });
  try {
    await work(room);
  } catch (error) {
    await room.close().catch(() => undefined);
    throw error;
  }
  await room.close();
}

/** The same for a command that soon ends. As the holder, it stays for what others have begun. */
export function passThroughRoom(
  options: HoldingOptions,
  { output }: Invocation,
  work: (room: SharedRoom, interruptions: Interruptions) => Promise<void>,
): Promise<void> {
  const interruptions = new Interruptions();
  return withRoom(options, { kind: 'command', signal: interruptions.any }, async (room) => {
    try {
      await work(room, interruptions);
    } finally {
      await linger(room, output, interruptions);
    }
  });
}
