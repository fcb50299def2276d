import { canRestore, type Content } from './content';
import type { FileHistory } from './history';
import type { Line } from './parts';

/** Whether the line stands for a version of the file that the ledger could not put back. */
export function isLost({ form, hunk }: Line): boolean {
  return form !== undefined && (!canRestore(form) || hunk.edit.patch.isUnkept === true);
}

/** Whether keeping `content` whole would bring the file's kept versions above `limit` bytes. */
export function exceeds(history: FileHistory, { form }: Content, limit: number): boolean {
  if (form.type !== 'binary') {
    return false;
  }
  const kept = keptSizes(history);
  const total = [...kept.values()].reduce((sum, size) => sum + size, form.size);
  return !kept.has(form.blob) && total > limit;
}

/** Whether a new version would join a draft, which the owner's choice may then overwrite. */
export function isContested({ current }: FileHistory): boolean {
  return [...current.losses.values()].some(({ kind }) => kind === 'conflict');
}

/** Whether the merge is a version that was only noted. */
export function isUnkept(history: FileHistory): boolean {
  const { form } = history.current.content;
  return form.type === 'binary' && !keptSizes(history).has(form.blob);
}

/** By hash, since equal versions are stored once. */
function keptSizes({ lineage }: FileHistory): Map<string, number> {
  const hunks = lineage.records.flatMap(({ verb, patch }) =>
    verb === 'workspace.edit' && !patch.isUnkept ? patch.hunks : [],
  );
  return new Map(
    hunks.flatMap(({ form }) => (form?.type === 'binary' ? [[form.blob, form.size]] : [])),
  );
}
