import { canRestore } from '../../ledger/files/content';
import { idsOf, isMark, type Edit, type FileRecord } from '../../ledger/files/parts';
import type { Snapshot } from '../../ledger/files/snapshot';
import { readAll } from '../../ledger/reader';
import { snapshotOf } from '../../room/files/blobs';
import type { TrackedFile } from '../../room/files/tracked-file';
import type { WholeRoom } from '../../room/whole-room';

const MOST_DRAFTS = 20;

export interface RunChange {
  file: string;
  /** What it held before the run. Absent if that is unknown, or others have changed it since. */
  before?: Snapshot;
  /** The latest of what it held between the run's edits, which the agent may have staged. */
  drafts: Snapshot[];
  /** The files that the run has renamed it from or to. */
  moves: string[];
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
  return files.use(async (open) => {
    const changes: RunChange[] = [];
    for (const path of paths) {
      changes.push(await changeOf(room, await open(files.checkouts.fileOf(path)), scopes));
    }
    return changes;
  });
}

async function changeOf(
  { ledger, files }: WholeRoom,
  { file, history }: TrackedFile,
  scopes: string[],
): Promise<RunChange> {
  const isOwn = (record: FileRecord): record is Edit =>
    record.verb === 'workspace.edit' && scopes.includes(record.patch.scope ?? '');
  const changes = history.lineage.records.filter(
    (record) => record.verb === 'workspace.edit' || isMark(record),
  );
  const own = changes.filter(isOwn);
  const moves = own
    .flatMap(({ patch }) => patch.movedFrom ?? patch.movedTo ?? [])
    .map((path) => files.checkouts.fileOf(path));
  if (own.length === 0 || !changes.slice(-own.length).every(isOwn)) {
    return { file, drafts: [], moves };
  }

  /** Undefined if the ledger has not kept the bytes. */
  async function without(edits: Edit[]): Promise<Snapshot | undefined> {
    const { content } = history.without(edits.flatMap(idsOf));
    return canRestore(content.form)
      ? snapshotOf(ledger.store, content).catch(() => undefined)
      : undefined;
  }

  const drafts: (Snapshot | undefined)[] = [];
  for (let count = 1; count < own.length && count <= MOST_DRAFTS; count++) {
    drafts.push(await without(own.slice(-count)));
  }
  const before = await without(own);
  return { file, before, drafts: drafts.filter((draft) => draft !== undefined), moves };
}
