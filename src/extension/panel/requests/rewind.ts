import type { RewindRequest } from '../../../webview/protocol/rewind';
import { goBack } from '../../rewind/go-back';
import { setCheckpoint } from '../../rewind/set-checkpoint';
import { findConversation } from '../../rooms/address';
import type { Located } from '../../rooms/conversations';
import type { FolderRoom } from '../../rooms/folder-room';
import type { Handlers } from './handler';

export const rewindHandlers: Handlers<RewindRequest> = {
  async goBack({ scope, wish }, context) {
    return { isDone: await goBack(locateIn(context.room, scope), wish, context) };
  },
  async setCheckpoint({ scope, turn }, { room }) {
    await setCheckpoint(locateIn(room, scope), turn);
  },
};

function locateIn(room: FolderRoom, scope: string): Located {
  const found = findConversation(room.view, scope);
  if (!found) {
    throw new Error('This conversation is no longer open.');
  }
  return { address: { room: room.id, scope }, room, ...found };
}
