import { exactLine } from '../common/text';
import { describeClash, describeLoss } from '../ledger/folds/note-words';
import type { RoomClient } from '../room/client';
import { describeSwitch } from '../room/files/switch-news';
import { Notices } from './notices';
import type { Output } from './output';

/** Until the room is closed, says when a branch is switched, and when notes clash or lose. */
export function reportCrossings(room: RoomClient, output: Output): void {
  const notices = new Notices(output);
  room.watchRoom(({ noteClashes = [] }) =>
    notices.show(noteClashes.map((clash) => exactLine(describeClash(clash)))),
  );
  room.watchNews((news) => {
    if (news.type === 'switched') {
      output.note(exactLine(describeSwitch(news, news.folder)));
    } else if (news.type === 'noteOverridden') {
      output.note(exactLine(describeLoss(news)));
    }
  });
}
