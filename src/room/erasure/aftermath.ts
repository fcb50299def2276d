import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Hash } from '../../ledger/record';
import type { RoomParts } from '../parts';
import type { News } from '../views';
import { pathOf } from './on-disk';

/** Begins a new history for each file that loses an edit, and tells the surfaces. */
export function followErasures(room: RoomParts, tell: (news: News) => void): Disposable {
  const { ledger, files, log } = room;
  return ledger.erasures.onDidErase((entries) => {
    const causes = new Map<string, Hash>();
    for (const entry of entries) {
      const path = pathOf(entry, ledger.home);
      if (path !== undefined && entry.erased) {
        causes.set(path, entry.erased.by);
      }
    }
    for (const [path, erasure] of causes) {
      const file = files.checkouts.fileOf(path);
      files.forget(file);
      beginAnew(room, file, erasure).then(
        () => tell({ type: 'fileChanged', file }),
        (error: unknown) => log.warn(messageOf(error)),
      );
    }
  });
}

/** The file on disk is only read. Its conflicts end with the history that they were part of. */
async function beginAnew(
  { files, conflicts }: RoomParts,
  file: string,
  erasure: Hash,
): Promise<void> {
  await Promise.all([
    files.peek(file, ({ path, history }) => conflicts.update(path, history, erasure)),
    files.use(async (open) => {
      if (await files.checkouts.tracks(file)) {
        (await open(file)).ensureCleanBaseline();
      }
    }),
  ]);
}
