import { patchOfErasure } from '../erasure';
import { scan } from '../reader';
import { understand, type Hash, type Interaction } from '../record';
import type { Store } from '../store';
import { FileHistory } from './history';
import type { PastErasure } from './lingering';
import type { FileRecord, FileVerb } from './parts';
import { FILE_PATCHES, fileArtifact } from './patches';

/**
 * What one home has recorded of a file. Other homes' records are about other disks.
 *
 * An erased edit ends a history. What came before it would roll the file back, and what is built
 * on it waits for a parent that never comes, so only a later baseline and its heirs are left.
 */
export async function readHistory(store: Store, path: string, home?: string): Promise<FileHistory> {
  let records: FileRecord[] = [];
  const erasures: Hash[] = [];
  for await (const entry of scan(store, { artifacts: [fileArtifact(path)], home })) {
    const record = understand(entry);
    if (entry.erased) {
      erasures.push(entry.erased.by);
      records = [];
    } else if (record && isFileRecord(record)) {
      records.push(record);
    }
  }
  return new FileHistory(records, await readPast(store, erasures));
}

export function isFileRecord(record: Interaction): record is Interaction<FileVerb> {
  return Object.hasOwn(FILE_PATCHES, record.verb);
}

async function readPast(store: Store, erasures: Hash[]): Promise<PastErasure | undefined> {
  const hash = erasures.at(-1);
  if (hash === undefined) {
    return undefined;
  }
  const patches = (await store.get(erasures)).map(patchOfErasure);
  return { hash, lingering: new Set(patches.flatMap((patch) => patch?.lingering ?? [])) };
}
