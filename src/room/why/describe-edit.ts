import type { Touch } from '../../ledger/files/descent';
import { standingOf, type Edit } from '../../ledger/files/parts';
import type { Names } from './names';

export const OUTSIDE = 'An outside edit (a formatter, git or another program)';
const DOUBT = ' That happened during its call, but the author is uncertain.';

export const DEEDS: Record<Touch, string> = {
  renamed: 'renamed the file',
  moved: 'moved it',
  // Not "reformatted", since a pair of brackets can change what a line means.
  reformatted: 'changed its layout or punctuation',
  restored: 'put it back',
};

/** Who made an edit, and what it did to the line. Without `touch`, it came up with the line. */
export function describeEdit(names: Names, edit: Edit, touch: Touch | undefined): string {
  const author = standingOf(edit) === 'outside' ? OUTSIDE : names.of(edit);
  const deed = deedOf(edit, touch);
  return edit.patch.isUncertain ? `${author} probably ${deed}.${DOUBT}` : `${author} ${deed}.`;
}

function deedOf({ patch: { source, movedFrom, taken } }: Edit, touch: Touch | undefined): string {
  if (touch) {
    return `later ${DEEDS[touch]}${movedFrom === undefined ? '' : ` from ${movedFrom}`}`;
  }
  if (taken) {
    return 'took this line from another member';
  }
  if (source === 'resolution') {
    return 'wrote this line to resolve a conflict';
  }
  return source === 'saved' || source === 'typed' ? 'typed this line' : 'wrote this line';
}
