import type { ChangedFile } from '../../ledger/files/patches';
import type { Open } from '../files/files';
import type { RoomParts } from '../parts';
import type { StopView } from './views';

const REASON = 'An erasure took the file’s earlier history, so this change stays as it is.';

/** One for each file in which some of these edits are from before an erasure. */
export async function erasedStops(
  { files }: RoomParts,
  open: Open,
  edits: [path: string, changes: ChangedFile[]][],
): Promise<StopView[]> {
  const stops: StopView[] = [];
  for (const [path, changes] of edits) {
    const { history } = await open(files.checkouts.fileOf(path));
    if (history.erasure && changes.some(({ edit }) => !history.lineage.get(edit))) {
      stops.push({ path, line: 1, reason: REASON });
    }
  }
  return stops;
}
