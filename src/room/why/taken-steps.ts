import type { Edit, Line } from '../../ledger/files/parts';
import { compare, positionOf } from '../../ledger/folds/order';
import { keyOf } from '../../ledger/offers/keys';
import { understand } from '../../ledger/record';
import { causesOf } from './causes';
import { describeEdit } from './describe-edit';
import type { Names } from './names';
import type { Sources } from './sources';
import type { Step } from './views';

/** For a line that the owner took from an offer: the member's edit that wrote it, and its causes. */
export async function stepsBehindTaken(
  sources: Sources,
  names: Names,
  line: Line,
): Promise<Step[]> {
  const { hash, patch } = line.hunk.edit;
  const [taking] = await sources.store.get([hash]);
  const causes = taking?.caused_by.filter((cause) => !patch.parents.includes(cause)) ?? [];
  const edits = (await sources.store.get(causes))
    .sort(compare)
    .map(understand)
    .filter((record) => record?.verb === 'workspace.edit');
  const key = keyOf(line.text);
  const addsLine = (edit: Edit): boolean =>
    edit.patch.hunks.some(({ adds }) => adds.some((text) => keyOf(text) === key));
  const edit = edits.findLast(addsLine);
  if (!edit) {
    return [{ kind: 'note', sentence: 'No admitted member’s edit has this very line.' }];
  }
  // It has no `path`, since this home's history of the file cannot show the edit.
  const record = positionOf(edit);
  const step: Step = { kind: 'edit', sentence: describeEdit(names, edit, undefined), record };
  return [step, ...(await causesOf(sources, names, edit))];
}
