import { offerFires } from '../watches/offer';
import type { Synchronization } from './synchronization';

export const promptOnFire: Synchronization = async ({ verb, channel }, room) => {
  if (verb === 'watch.fired' && !room.closing.aborted) {
    await room.watches.book.caughtUp();
    offerFires(room, channel);
  }
};
