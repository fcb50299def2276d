import { findPeerConversation } from '../../../room/peers/find';
import { ownCopyOf } from '../../../room/peers/own-copy';
import type { FilePlace } from '../../../webview/shared/file-place';
import { visibleText } from '../../../webview/shared/visible-text';
import { findConversation } from '../../rooms/address';
import type { FolderRoom } from '../../rooms/folder-room';

/** A place that a conversation names. One in a member's is taken to this folder's copy of the file. */
export async function placeHere(
  room: FolderRoom,
  scope: string,
  place: FilePlace,
): Promise<FilePlace> {
  if (findConversation(room.view, scope)) {
    return place;
  }
  const path = await ownCopyOf(place.path, room.folder.uri.fsPath);
  if (path === undefined) {
    const member = findPeerConversation(room.view, scope)?.peer.name ?? 'another member';
    throw new Error(
      `${visibleText(place.path)} is on ${member}’s machine, and ${room.folder.name} has no such file.`,
    );
  }
  return { ...place, path };
}
