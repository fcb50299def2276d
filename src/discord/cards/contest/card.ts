import type { Body } from '../../delivery/contract';
import { EMOJI, SIGNS } from '../../glyphs';
import { choiceCard, draftsSheet, placeOf } from '../conflict/card';
import type { Offer } from '../conflict/offers';
import { inLine } from '../layout';
import type { Contest, Ruling } from './reading';

export const WITHDRAWN = `-# Another member’s bot has the card for this conflict.`;
export const NOT_SHARED = 'This machine is no longer in the shared room.';

/** A click is signed with the key of the machine that posted, so only an owner's card has buttons. */
export function contestCard(card: string, contest: Contest, rulerId: string | undefined): Body {
  const title = `${contest.drafts.length} members’ drafts are in conflict`;
  if (rulerId !== undefined) {
    return choiceCard({ kind: 'contest', id: card }, contest, { title, ownerId: rulerId });
  }
  const advice = 'An owner of the shared room can rule on it in their editor.';
  return draftsSheet(contest, { title, advice });
}

/** `outcome` is Markdown. */
export function closedCard(offer: Offer, outcome: string): Body {
  const title = `${EMOJI.conflict} **Members’ drafts were in conflict** at ${placeOf(offer)}`;
  return { content: `${title}\n${outcome}` };
}

/** As Markdown. */
export function describeRuling(ruling: Ruling | undefined): string {
  if (!ruling) {
    return `${SIGNS.succeeded} They are no longer in conflict.`;
  }
  const { by, draft } = ruling;
  const deed = draft
    ? `took draft ${draft.letter}, from ${inLine(draft.from)}`
    : 'wrote their own text';
  return `${SIGNS.succeeded} Resolved: ${inLine(by)} ${deed}. It is offered to each member who lacks it.`;
}
