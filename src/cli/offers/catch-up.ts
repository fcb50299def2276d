import { sync } from '../team/syncing';
import type { Context } from './action';

/**
 * Learns how an agent's edits have fared on other machines while the room was closed, so that its
 * next prompt can tell it. A failure is told of when the command syncs again at its end.
 */
export async function catchUpOnVerdicts({
  room,
  output,
  interruptions,
}: Pick<Context, 'room' | 'output' | 'interruptions'>): Promise<void> {
  if (!room.isHolder || !room.view.members) {
    return;
  }
  await sync(room, output, interruptions)
    .then(() => (interruptions.any.aborted ? undefined : room.run({ type: 'listOffers' })))
    .catch(() => undefined);
  if (interruptions.any.aborted) {
    throw new Error('Interrupted before the prompt was sent.');
  }
}
