import { messageOf } from '../../common/errors';
import { lackingOnDisk } from '../../ledger/files/missed';
import { isSameSnapshot } from '../../ledger/files/snapshot';
import type { Ledger } from '../../ledger/ledger';
import { QUIPU } from '../authors';
import { snapshotOf } from './blobs';
import type { Checkouts } from './checkouts';
import type { Claims } from './claims';
import { readSnapshot } from './read-snapshot';
import type { TrackedFile } from './tracked-file';
import { writeSnapshot } from './write-snapshot';

const CLAIM_MS = 5000;

/** Why the disk does not hold the merge. After a failure, waiting will not help. */
export interface Delay {
  reason: string;
  isFailure?: boolean;
}

const BUSY: Delay = { reason: 'Something else is writing it.' };

/** Puts the merge on disk, unless that would cross git, another writer or an unrecorded change. */
export async function writeBack(
  tracked: TrackedFile,
  { ledger, claims, checkouts }: { ledger: Ledger; claims: Claims; checkouts: Checkouts },
): Promise<Delay | undefined> {
  const { file, history, seen } = tracked;
  if (history.isEmpty || !seen) {
    return undefined;
  }
  const { content } = history.current;
  if (tracked.holdsMerge) {
    if (lackingOnDisk(history).length > 0) {
      tracked.markWritten();
    }
    return undefined;
  }

  const claim = claims.take([file], QUIPU.name, CLAIM_MS);
  if (!claim) {
    return BUSY;
  }
  try {
    // What is about to be overwritten must be safe in the ledger first.
    await ledger.flush();
    const merged = await snapshotOf(ledger.store, content);
    const work = checkouts.around(file)?.gitWork(file);
    if (work) {
      return { reason: `Git is in the middle of a ${work}.` };
    }
    if (!isSameSnapshot(readSnapshot(file), seen) || !claim.isHeld) {
      return BUSY;
    }
    writeSnapshot(file, merged, `${ledger.home} ${tracked.path}`);
    tracked.noteWritten(merged);
    return undefined;
  } catch (error) {
    return { reason: messageOf(error), isFailure: true };
  } finally {
    claim.release();
  }
}
