import { ABSENT, isSameSnapshot, type Snapshot } from '../../../ledger/files/snapshot';
import type { Change } from './contract';
import { tryReading } from './disk';
import { isWrittenFrom, readBlobs, type Blob } from './git/blobs';
import type { Placement } from './git/placed';
import type { Repository } from './git/repository';
import type { Settings } from './git/settings';
import type { Memory, Recalled } from './memory';
import { paced } from './paced';
import type { Touched } from './watch/tree';

/** Touched files of one repository, or of none. */
export interface Group {
  files: string[];
  repository?: Repository;
  /** Present if git has been at work on the files. */
  placements?: Map<string, Placement>;
}

/** Gives each file its earlier bytes, leaves out git's own work, and remembers what is there now. */
export async function changesOf(
  { files, repository, placements }: Group,
  touched: Touched,
  memory: Memory,
): Promise<Change[]> {
  const settings = await repository?.settings();
  // All at first, because to hold one file can push out another.
  const recalled = new Map(files.map((file) => [file, memory.take(file)]));
  const changes: Change[] = [];
  const blobs = new Map<string, Blob>();
  const modes = new Map<string, number>();

  for await (const file of paced(files)) {
    const now = tryReading(file);
    const placement = placements?.get(file);
    const last = touched.get(file) ? recalled.get(file) : { snapshot: ABSENT };
    // A rebase, for one, also rewrites files that end up as they were.
    const isGitsAlone = placement?.isIntact ?? (placements && isSame(last, now, settings));
    if (placement?.isIntact && typeof placement.placed === 'object') {
      memory.refer(file, placement.placed);
    } else if (now) {
      memory.hold(file, now, settings?.hash);
    }
    if (isGitsAlone) {
      continue;
    }

    const earlier = placement ? placedIn(placement) : last;
    changes.push(earlier && 'snapshot' in earlier ? { file, earlier: earlier.snapshot } : { file });
    if (earlier && 'blob' in earlier) {
      blobs.set(file, earlier.blob);
    }
    if (now && 'mode' in now) {
      modes.set(file, now.mode);
    }
  }

  const fromGit = repository && (await readBlobs(repository, blobs, (file) => modes.get(file)));
  return changes.map((change) => {
    const earlier = fromGit?.get(change.file);
    return earlier ? { ...change, earlier } : change;
  });
}

function placedIn({ placed }: Placement): Recalled | undefined {
  return placed === 'absent' ? { snapshot: ABSENT } : placed && { blob: placed };
}

function isSame(last?: Recalled, now?: Snapshot, settings?: Settings): boolean {
  if (!last || !now || !settings) {
    return false;
  }
  return 'blob' in last
    ? isWrittenFrom(last.blob, now, settings)
    : isSameSnapshot(last.snapshot, now);
}
