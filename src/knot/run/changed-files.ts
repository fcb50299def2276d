import { canRestore } from '../../ledger/files/content';
import { idsOf, isMark, type FileRecord } from '../../ledger/files/parts';
import type { Snapshot } from '../../ledger/files/snapshot';
import { readAll } from '../../ledger/reader';
import { snapshotOf } from '../../room/files/blobs';
import type { WholeRoom } from '../../room/whole-room';

export interface RunChange {
  file: string;
  /** What it held before the run. Absent if that is unknown, or others have changed it since. */
  before?: Snapshot;
}

/** The files that the conversations of a run have changed. */
export async function changedFiles(room: WholeRoom, scopes: string[]): Promise<RunChange[]> {
  const { ledger, files } = room;
  await ledger.flush();
  const paths = new Set<string>();
  for (const channel of scopes) {
    for (const record of await readAll(ledger.store, { channel, verbs: ['workspace.changed'] })) {
      const changed = record.verb === 'workspace.changed' ? record.patch.files : [];
      changed.forEach(({ path }) => paths.add(path));
    }
  }
  const isOwn = (record: FileRecord): boolean =>
    record.verb === 'workspace.edit' && scopes.includes(record.patch.scope ?? '');

  return files.use(async (open) => {
    const changes: RunChange[] = [];
    for (const file of [...paths].map((path) => files.checkouts.fileOf(path))) {
      const { history } = await open(file);
      const { records } = history.lineage;
      const since = records
        .slice(records.findIndex(isOwn))
        .filter((record) => record.verb === 'workspace.edit' || isMark(record));
      const { content } = history.without(since.flatMap(idsOf));
      const isKnown = since.every(isOwn) && canRestore(content.form);
      changes.push({ file, before: isKnown ? await snapshotOf(ledger.store, content) : undefined });
    }
    return changes;
  });
}
