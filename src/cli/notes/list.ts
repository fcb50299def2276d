import { exactLine, indent, withoutCarriageReturns } from '../../common/text';
import { describeInvalidation, nameAuthor } from '../../ledger/folds/note-words';
import { isInForce, type Note } from '../../ledger/knowledge/note';
import { dateOf, timeOf } from '../../room/story/layout';
import { refuseOperands } from '../command';
import type { Errand } from '../visit';

export const list: Errand = {
  options: ['all', 'json'],
  prepare(operands, { flags, output }) {
    refuseOperands(operands);
    return async (room) => {
      const { notes: all } = await room.run({ type: 'listNotes' });
      const notes = flags.has('all') ? all : all.filter(isInForce);
      if (flags.has('json')) {
        output.line(JSON.stringify({ notes }));
        return;
      }
      notes.forEach((note) => output.line(describeNote(note)));
      if (notes.length < all.length) {
        output.note(`--all also lists the ${all.length - notes.length} not in force.`);
      } else if (all.length === 0) {
        output.note('This room has no notes.');
      }
    };
  },
};

/** Its words are behind a bar, so that none can pass for another note. */
function describeNote(note: Note): string {
  const { id, standing, author, position, key, parents, givesWayTo, staleness, body } = note;
  const heading = [
    id,
    standing,
    dateOf(position),
    `by ${nameAuthor(author)}`,
    key !== undefined && `under "${key}"`,
    parents.length > 0 && `from ${parents.join(', ')}`,
    givesWayTo !== undefined && `gives way to ${givesWayTo}`,
  ];
  const lines = [
    exactLine(heading.filter(Boolean).join('  ')),
    body !== undefined && indent(withoutCarriageReturns(body), '  │ '),
  ];
  if (staleness) {
    const invalidation = describeInvalidation(
      staleness,
      `${dateOf(staleness)} ${timeOf(staleness)}`,
    );
    const source =
      staleness.source === id ? 'A note that' : `It rests on ${staleness.source}, which`;
    lines.push(exactLine(`  ${source} ${invalidation}`));
  }
  return lines.filter(Boolean).join('\n');
}
