import { isLost } from './allowance';
import type { FileHistory } from './history';
import type { Edit, Line } from './parts';
import type { ChangedFile } from './patches';

export function summarize(path: string, history: FileHistory, edit: Edit): ChangedFile {
  const hunks = history.hunksOf(edit.hash);
  const added = hunks.flatMap(({ adds }) => adds);
  const removed = hunks.flatMap(({ removes }) => removes);
  const isAbsent = (lines: Line[]): boolean => lines.some(({ form }) => form?.type === 'absent');
  const countOf = (lines: Line[]): number => lines.filter(({ form }) => !form).length;
  const unlessCreated = isAbsent(added) ? 'deleted' : 'modified';
  const { movedFrom, movedTo, isUncertain } = edit.patch;
  return {
    path,
    edit: edit.hash,
    change: isAbsent(removed) ? 'created' : unlessCreated,
    movedFrom,
    movedTo,
    added: countOf(added),
    removed: countOf(removed),
    isUncertain,
    cannotUndo: removed.some(isLost) || edit.patch.isUnkept,
  };
}
