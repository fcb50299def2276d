import type { FileHistory } from '../files/history';
import { isOutside, type Edit, type Hunk } from '../files/parts';
import type { EditPatch } from '../files/patches';

/** Whether somebody on its home came up with the edit, which did not merely arrive there. */
export function isWork(patch: EditPatch): boolean {
  return !isOutside(patch) && patch.taken === undefined;
}

/** Each after those that it follows. */
export function editsOf({ lineage }: FileHistory): Edit[] {
  return lineage.records.filter((record) => record.verb === 'workspace.edit');
}

export function hunksIn(history: FileHistory): Hunk[] {
  return editsOf(history).flatMap(({ hash }) => history.hunksOf(hash));
}

/** The other homes' hunks that this one has taken. An undo makes them offers again. */
export function takenIn(history: FileHistory): Set<string> {
  const { losses } = history.current;
  const isUndone = ({ hash }: Edit): boolean =>
    history.hunksOf(hash).every((hunk) => losses.get(hunk)?.kind === 'undone');
  return new Set(
    editsOf(history).flatMap((edit) =>
      edit.patch.taken && !isUndone(edit) ? edit.patch.taken : [],
    ),
  );
}
