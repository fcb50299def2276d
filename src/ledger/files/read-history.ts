import { readAll } from '../reader';
import type { Interaction } from '../record';
import type { Store } from '../store';
import { FileHistory } from './history';
import type { FileVerb } from './parts';
import { FILE_PATCHES, fileArtifact } from './patches';

/** What one home has recorded of a file. Other homes' records are about other disks. */
export async function readHistory(store: Store, path: string, home?: string): Promise<FileHistory> {
  const records = await readAll(store, { artifacts: [fileArtifact(path)], home });
  return new FileHistory(records.filter(isFileRecord));
}

export function isFileRecord(record: Interaction): record is Interaction<FileVerb> {
  return Object.hasOwn(FILE_PATCHES, record.verb);
}
