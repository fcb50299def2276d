import { counted } from '../../common/counted';
import { confirm } from '../confirm';
import { membersOf, type FolderSharing } from './folder-sharing';

export async function stopSharing({ room, accesses }: FolderSharing): Promise<void> {
  const members = membersOf(room);
  const waiting = room.view?.sharing?.waiting ?? 0;
  const paragraphs = [
    'What was sent stays in the database and with the other members. What has come from them ' +
      'stays readable here, but their notes and edits no longer count.',
    waiting > 0 && `${counted(waiting, 'record')} of this room may not have been sent yet.`,
    members.me.standing === 'founder' &&
      'You are the founder, so nobody can admit or remove members until you share it again.',
    'The database’s URL is deleted from secret storage.',
  ];
  const isConfirmed = await confirm(
    `Stop sharing ${room.folder.name} with "${members.room}"?`,
    'Stop Sharing',
    ...paragraphs.filter((paragraph) => paragraph !== false),
  );
  if (isConfirmed) {
    await (await room.open()).run({ type: 'leaveSharing' });
    await accesses.forget(room.folder.uri.fsPath);
  }
}
