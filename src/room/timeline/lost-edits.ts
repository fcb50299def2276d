import { counted } from '../../common/counted';
import type { FileHistory } from '../../ledger/files/history';
import type { Edit } from '../../ledger/files/parts';
import type { Loss } from '../../ledger/files/verdict';
import type { Hash } from '../../ledger/record';
import type { Mark } from './views';

const IN_CONFLICT: Mark = {
  name: 'in conflict',
  reason: 'It is a draft in an open conflict, and the file shows another.',
};

/** A twin has lost nothing: another edit has made the same change. */
const WAYS: Partial<Record<Loss['kind'], string>> = {
  undone: 'undone',
  declined: 'not chosen in a conflict',
  overridden: 'overridden',
};

/** The edits that the file's merge leaves out. One whose lines were changed again later stands. */
export function lostEdits(history: FileHistory): Map<Hash, Mark> {
  const losses = new Map<Edit, Loss['kind'][]>();
  for (const [{ edit }, { kind }] of history.current.losses) {
    losses.set(edit, [...(losses.get(edit) ?? []), kind]);
  }
  const marks = new Map<Hash, Mark>();
  for (const [edit, kinds] of losses) {
    const mark = kinds.includes('conflict') ? IN_CONFLICT : supersession(edit, kinds);
    if (mark) {
      marks.set(edit.hash, mark);
    }
  }
  return marks;
}

function supersession({ patch: { hunks } }: Edit, kinds: Loss['kind'][]): Mark | undefined {
  const ways = kinds.flatMap((kind) => WAYS[kind] ?? []);
  const how = [...new Set(ways)].sort().join(' or ');
  if (ways.length === 0) {
    return undefined;
  }
  if (ways.length === hunks.length) {
    return { name: 'superseded', reason: `It was ${how}.` };
  }
  const part = `${ways.length} of its ${counted(hunks.length, 'change')}`;
  return {
    name: 'partly superseded',
    reason: `${part} ${ways.length > 1 ? 'were' : 'was'} ${how}.`,
  };
}
