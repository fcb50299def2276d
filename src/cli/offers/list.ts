import { counted } from '../../common/counted';
import { groupBy } from '../../common/group-by';
import { exactLine, oneLine } from '../../common/text';
import type { Fit, ListedOffer, OfferList } from '../../room/offers/views';
import { authorsOf } from '../../room/offers/wording';
import type { Action, Context } from './action';

export const NOTHING_OFFERED = 'Nothing is offered.';

const REMARKS: [Fit, string][] = [
  ['wins', 'replacing a draft that lost'],
  ['conflict', 'in conflict'],
  ['misfit', 'not fitting'],
];

export const list: Action = { options: ['json'], prepare: () => ({ run: printList }) };

async function printList({ room, flags, output }: Context): Promise<void> {
  const found = await room.run({ type: 'listOffers' });
  output.line(flags.has('json') ? JSON.stringify(found) : paragraphsOf(found).join('\n\n'));
}

function paragraphsOf({ offers, refused, contested }: OfferList): string[] {
  const byMember = [...groupBy(offers, ({ member }) => member)].map(([member, own]) =>
    paragraph(`${own[0]?.memberName} (${member})`, own.map(lineOf)),
  );
  const refusals = refused.map(
    ({ path, memberName, reason }) => `${oneLine(path)}, from ${memberName}: ${reason}`,
  );
  const conflicts = contested.reduce((sum, each) => sum + each.conflicts, 0);
  return [
    ...(offers.length > 0 ? byMember : [NOTHING_OFFERED]),
    ...(refusals.length > 0 ? [paragraph('Refused', refusals)] : []),
    ...(conflicts > 0
      ? [`${counted(conflicts, 'open conflict')}: see "quipu offers conflicts".`]
      : []),
  ];
}

function lineOf(offer: ListedOffer): string {
  const { change, path, movedFrom, added, removed, fits } = offer;
  const remarks = REMARKS.filter(([fit]) => fits[fit] > 0).map(
    ([fit, remark]) => `${counted(fits[fit], 'change')} ${remark}`,
  );
  return [
    change.padEnd('modified'.length),
    movedFrom === undefined ? path : `${path} (from ${movedFrom})`,
    `+${added} -${removed}`,
    `by ${authorsOf(offer)}`,
    ...(remarks.length > 0 ? [`(${remarks.join(', ')})`] : []),
  ].join('  ');
}

/** Names and paths are members' words, which must not pass for lines of their own. */
function paragraph(title: string, lines: string[]): string {
  return [title, ...lines.map((line) => `  ${line}`)].map(exactLine).join('\n');
}
