import { lstatSync } from 'node:fs';
import { lackingOnDisk } from '../../ledger/files/missed';
import type { Snapshot } from '../../ledger/files/snapshot';
import type { Store } from '../../ledger/store';
import { snapshotOf } from './blobs';
import type { TrackedFile } from './tracked-file';
import { isShared } from './write-snapshot';

/**
 * Whether `now` is what a kill or a full disk has left of a merge that was being written in place:
 * the start of the merge, then the rest of what the file held.
 */
export async function isTornWrite(
  store: Store,
  { file, history }: TrackedFile,
  now: Snapshot,
): Promise<boolean> {
  const lacking = lackingOnDisk(history);
  const stats = lacking.length > 0 ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  if (now.type !== 'file' || !stats || !isShared(stats)) {
    return false;
  }
  const [old, merged] = await Promise.all(
    [history.without(lacking), history.current].map(({ content }) =>
      snapshotOf(store, content).catch(() => undefined),
    ),
  );
  if (old?.type !== 'file' || merged?.type !== 'file' || now.bytes.equals(old.bytes)) {
    return false;
  }
  const tear = now.bytes.findIndex((byte, index) => byte !== merged.bytes[index]);
  return tear === -1
    ? now.bytes.length >= old.bytes.length && now.bytes.length < merged.bytes.length
    : now.bytes.subarray(tear).equals(old.bytes.subarray(tear));
}
