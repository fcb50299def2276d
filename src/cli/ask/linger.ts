import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { Interruptions } from '../interruptions';
import type { Output } from '../output';

const POLL_MS = 100;

/** Closing the room would interrupt what its clients have begun, so the holder waits for that. */
export async function linger(
  room: SharedRoom,
  output: Output,
  interruptions: Interruptions,
): Promise<void> {
  const signal = interruptions.stop.aborted ? interruptions.quit : interruptions.any;
  const isWanted = (): boolean => !signal.aborted && isNeeded(room);
  if (isWanted()) {
    output.note('Others are working in the room that this command holds. Ctrl-C interrupts them.');
  }
  while (isWanted()) {
    await sleep(POLL_MS);
  }
}

function isNeeded(room: SharedRoom): boolean {
  let hasTurn = false;
  room
    .watchRoom(({ agents, trouble }) => {
      const conversations = agents.flatMap((agent) => agent.conversations);
      hasTurn = !trouble && conversations.some((conversation) => conversation.hasTurn);
    })
    .dispose();
  // Another command may be about to send its message.
  return room.clients.some(({ kind }) => hasTurn || kind === 'command');
}
