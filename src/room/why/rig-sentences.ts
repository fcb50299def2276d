import { shorten } from '../../ledger/call-name';
import { standingOf, type Edit } from '../../ledger/files/parts';
import type { Interaction } from '../../ledger/record';
import { OUTSIDE } from './describe-edit';
import type { Names } from './names';

/** What set a knot off. */
export function describeTrigger(
  names: Names,
  record: Interaction<'strand.queued'>,
  root: string,
): string {
  const { patch } = record;
  const strand = shorten(patch.file, root);
  const knot = `the knot ${patch.knot}`;
  const earlier = patch.chain.at(-1)?.replace(/^[^/]*\//, '');
  const change = `${strand} was ${patch.kind.toLowerCase()}${earlier ? ` by ${earlier}` : ''}`;
  switch (patch.trigger) {
    case 'watch':
      return `${change}, which triggered ${knot}.`;
    case 'start':
      return `${change} while the rig was not running, which triggered ${knot}.`;
    case 'event':
      return `An event from ${earlier ?? 'another knot'} triggered ${knot}: ${strand}.`;
    case 'owner':
      return `${names.of(record)} ran ${knot} on ${strand}.`;
    case 'queue':
      return `${strand} was found in the rig’s queue for ${knot}.`;
  }
}

/** Who made the edit of a strand that set a knot off. */
export function describeStrandEdit(names: Names, edit: Edit, path: string): string {
  const { source, isUncertain } = edit.patch;
  if (source === 'baseline') {
    return `${path} was already so when Quipu first saw it.`;
  }
  const author = standingOf(edit) === 'outside' ? OUTSIDE : names.of(edit);
  const deed = source === 'saved' || source === 'typed' ? 'saved' : 'changed';
  return `${author} ${isUncertain ? 'probably ' : ''}${deed} ${path}.`;
}
