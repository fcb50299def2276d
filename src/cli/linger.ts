import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedRoom } from '../room/remote/shared-room';
import type { Interruptions } from './interruptions';
import type { Output } from './output';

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
  const { agents, knots, rig, trouble } = room.view;
  const conversations = [...agents, ...knots].flatMap((agent) => agent.conversations);
  const hasTurn = !trouble && conversations.some((conversation) => conversation.hasTurn);
  const rigRunners = rig?.active ? 1 : 0;
  // Another command may be about to send its message. A "rig run" never leaves, but takes over.
  const commands = room.clients.filter(({ kind }) => kind === 'command');
  return (hasTurn && room.clients.length > 0) || commands.length > rigRunners;
}
