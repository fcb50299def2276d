import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import { checkedAccess } from './access';
import type { SharingCommandType } from './commands';

const PATIENCE_MS = 10_000;

export function makeSharingHandlers(room: RoomParts): Pick<Handlers, SharingCommandType> {
  const { sharing } = room;
  return {
    async probeDatabase({ url }) {
      const { probeDatabase } = await import('./preview');
      return probeDatabase(room, url);
    },
    async previewSharing(command) {
      const { previewSharing } = await import('./preview');
      return previewSharing(room, checkedAccess(command));
    },
    async loadSharing({ rejoins, access }) {
      await sharing.load({ rejoins, access });
      return { sharing: sharing.view };
    },
    async syncNow({ patienceMs = PATIENCE_MS }) {
      const isSynced = await sharing.sync(patienceMs);
      return { isSynced, sharing: sharing.view };
    },
    async leaveSharing() {
      return { room: await sharing.leave() };
    },
    async dismissReports() {
      await sharing.dismissReports();
    },
  };
}
