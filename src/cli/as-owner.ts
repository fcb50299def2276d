import type { RoomClient, RoomOptions } from '../room/client';
import { openRoom } from '../room/room';

export function refuseAgents(): void {
  if (process.env.QUIPU_AGENT) {
    throw new Error(
      'An agent started this command (QUIPU_AGENT is set), and an agent may not act as the ' +
        'owner. Run it from your own terminal.',
    );
  }
}

/** When both the work and the closing fail, the first failure is the cause to report. */
export async function withRoom(
  options: RoomOptions,
  work: (room: RoomClient) => Promise<void>,
): Promise<void> {
  const room = await openRoom(options);
  try {
    await work(room);
  } catch (error) {
    await room.close().catch(() => undefined);
    throw error;
  }
  await room.close();
}
