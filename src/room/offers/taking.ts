import { isUnkept } from '../../ledger/files/allowance';
import { contentOf, isSameContent, type Content } from '../../ledger/files/content';
import { summarize } from '../../ledger/files/summary';
import { offersArtifact } from '../../ledger/offers/patches';
import { ROOM_CHANNEL } from '../../ledger/record';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import { keepBlob } from '../files/blobs';
import type { Open } from '../files/files';
import type { TrackedFile } from '../files/tracked-file';
import { newId } from '../ids';
import { delaysOf } from '../review/ruling';
import type { WholeRoom } from '../whole-room';
import { NOT_KEPT } from './assess';
import { planFor, previewOf } from './plan';
import type { FilePlan } from './plan-file';

/** Records each merge as the owner's edit. The write-back puts it on disk, as it does any other. */
export async function takeOffers(
  room: WholeRoom,
  command: CommandOf<'takeOffers'>,
): Promise<Result<'takeOffers'>> {
  const take = `take:${newId()}`;
  const done = await room.files.use(async (open) => {
    const due = [];
    for (const { taking, movedFrom, movedTo } of await planSeen(room, command, 'taken')) {
      if (taking) {
        const tracked = await openUnchanged(open, taking.file, taking.before);
        // Opening it may only now have recorded what is there.
        if (isUnkept(tracked.history)) {
          throw new Error(`Nothing was taken, because of ${tracked.path}. ${NOT_KEPT}`);
        }
        due.push({ ...taking, tracked, moves: { movedFrom, movedTo } });
      }
    }
    if (due.length === 0) {
      throw new Error('There is nothing to take.');
    }
    // With no wait from here on, all the records share one synced write.
    const files = due.map(({ tracked, after, snapshot, hunks, taken, moves }) => {
      tracked.ensureBaseline();
      keepBlob(room.ledger, after, snapshot);
      const causes = hunks.map(({ edit }) => edit.hash);
      const edit = tracked.edit(after, {
        author: OWNER,
        source: 'resolution',
        causes,
        taken,
        ...moves,
      });
      return summarize(tracked.path, tracked.history, edit);
    });
    room.ledger.append({
      author: OWNER,
      channel: ROOM_CHANNEL,
      artifact: take,
      verb: 'offer.taken',
      patch: { files },
      causes: files.map(({ edit }) => edit),
    });
    return due.map(({ tracked }) => tracked);
  });
  await room.offers.read();
  return { take, paths: done.map(({ path }) => path), delays: delaysOf(room, done) };
}

export async function dismissOffers(
  room: WholeRoom,
  command: CommandOf<'dismissOffers'>,
): Promise<Result<'dismissOffers'>> {
  const plans = await planSeen(room, command, 'dismissed');
  for (const { path, shown } of plans) {
    room.ledger.append({
      author: OWNER,
      channel: ROOM_CHANNEL,
      artifact: offersArtifact(path),
      verb: 'offer.dismissed',
      patch: { hunks: [...new Set(shown)] },
      causes: [],
    });
  }
  await room.offers.read();
  return { paths: plans.map(({ path }) => path) };
}

/** Throws unless the file is still what a merge was made from. */
export async function openUnchanged(
  open: Open,
  file: string,
  before: Content,
): Promise<TrackedFile> {
  const tracked = await open(file);
  const { history, seen } = tracked;
  const now = history.isEmpty && seen ? contentOf(seen) : history.current.content;
  if (!isSameContent(now, before)) {
    throw new Error(`Nothing was done: ${tracked.path} has just changed.`);
  }
  return tracked;
}

async function planSeen(
  room: WholeRoom,
  command: CommandOf<'takeOffers' | 'dismissOffers'>,
  deed: string,
): Promise<FilePlan[]> {
  const plans = await planFor(room, await room.offers.read(), command);
  if (previewOf(room, plans).token !== command.token) {
    throw new Error(`Nothing was ${deed}: an offer or a file has changed since the preview.`);
  }
  return plans;
}
