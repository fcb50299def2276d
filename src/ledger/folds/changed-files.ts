import type { ChangedFile } from '../files/patches';
import type { Interaction } from '../record';
import { compare } from './order';
import type { FileChange, FileChanges } from './rows';

/** A row names no more files than this, however many a command has changed. */
const MOST_FILES = 50;

/** What the `workspace.changed` records among these come to, with each file once. */
export function changesOf(records: Interaction[]): FileChanges | undefined {
  const byPath = new Map<string, FileChange>();
  const reports = records.filter((record) => record.verb === 'workspace.changed').sort(compare);
  for (const file of reports.flatMap(({ patch }) => patch.files)) {
    byPath.set(file.path, followedBy(byPath.get(file.path), file));
  }
  const files = withRenamesJoined(byPath);
  if (files.length === 0) {
    return undefined;
  }
  return {
    files: files.slice(0, MOST_FILES),
    count: files.length,
    uncertainCount: files.filter(({ isUncertain }) => isUncertain).length,
    cannotUndoCount: files.filter(({ cannotUndo }) => cannotUndo).length,
  };
}

/** Such as `renamed old.ts → new.ts`. */
export function describeChange({ change, path, movedFrom }: FileChange): string {
  return change === 'renamed' ? `${change} ${movedFrom} → ${path}` : `${change} ${path}`;
}

function followedBy(earlier: FileChange | undefined, later: ChangedFile): FileChange {
  const { path, change } = later;
  const existed = (earlier ?? later).change !== 'created';
  const unlessDeleted = existed ? 'modified' : 'created';
  return {
    path,
    change: change === 'deleted' ? change : unlessDeleted,
    movedFrom: later.movedFrom ?? earlier?.movedFrom,
    added: later.added + (earlier?.added ?? 0),
    removed: later.removed + (earlier?.removed ?? 0),
    isUncertain: later.isUncertain ?? earlier?.isUncertain,
    cannotUndo: later.cannotUndo ?? earlier?.cannotUndo,
  };
}

/** The ledger has a rename as a deletion and a creation. */
function withRenamesJoined(byPath: Map<string, FileChange>): FileChange[] {
  const sources = new Set<FileChange>();
  const files = [...byPath.values()].map((file): FileChange => {
    const source = file.movedFrom === undefined ? undefined : byPath.get(file.movedFrom);
    if (source?.change !== 'deleted' || file.change === 'deleted') {
      return file;
    }
    sources.add(source);
    return { ...file, change: 'renamed' };
  });
  return files.filter((file) => !sources.has(file));
}
