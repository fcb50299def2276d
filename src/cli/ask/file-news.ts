import { oneLine } from '../../common/text';
import type { InboxNote } from '../../ledger/files/patches';
import type { RoomClient } from '../../room/client';
import type { ConflictView } from '../../room/files/views';
import { reportCrossings } from '../crossings';
import type { Output } from '../output';

type IsOwn = (scope: string) => boolean;

/** Until the room is closed, says when a conversation's edits do not simply land. */
export function reportFileNews(room: RoomClient, isOwn: IsOwn, output: Output): void {
  reportCrossings(room, output);
  let known: Set<string> | undefined;
  room.watchRoom(({ conflicts }) => {
    // Those of the first view are from earlier turns.
    known ??= new Set(conflicts.map(({ id }) => id));
    for (const conflict of conflicts) {
      if (!known.has(conflict.id) && involves(conflict, isOwn)) {
        known.add(conflict.id);
        output.note(describeConflict(conflict));
      }
    }
  });
  room.watchNews((news) => {
    if (news.type === 'overridden' && isOwn(news.scope)) {
      output.note(describeOverride(news.note));
    } else if (news.type === 'fileTrouble') {
      output.note(`warning: ${news.message}`);
    }
  });
}

function involves({ drafts }: ConflictView, isOwn: IsOwn): boolean {
  return drafts.some(({ writers }) =>
    writers.some(({ scope }) => scope !== undefined && isOwn(scope)),
  );
}

function describeConflict({ path, line, drafts }: ConflictView): string {
  const sides = drafts.map(({ letter, writers, isShown }) => {
    const names = oneLine(writers.map(({ name }) => name).join(', '));
    return `  ${letter}: ${names}${isShown ? ' (in the file meanwhile)' : ''}`;
  });
  return [`Conflict at ${oneLine(path)}:${line}. Choose a draft in the editor.`, ...sides].join(
    '\n',
  );
}

function describeOverride({ path, line, theirs }: InboxNote): string {
  const isByOwner = theirs.some(({ author }) => author === 'owner');
  return (
    `Overridden at ${oneLine(path)}:${line}: ${isByOwner ? 'your' : 'another'} edit of those lines ` +
    'stands. The agent’s draft stays in the ledger.'
  );
}
