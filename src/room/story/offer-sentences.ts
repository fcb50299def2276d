import { counted } from '../../common/counted';
import { oneLine } from '../../common/text';
import { pathOfArtifact } from '../../ledger/files/patches';
import { OFFER_PATCHES } from '../../ledger/offers/patches';
import type { Interaction } from '../../ledger/record';

type OfferRecord = Interaction<keyof typeof OFFER_PATCHES>;

export function isAboutOffers(record: Interaction): record is OfferRecord {
  return Object.hasOwn(OFFER_PATCHES, record.verb);
}

export function sentenceAboutOffers(record: OfferRecord): string {
  const path = oneLine(pathOfArtifact(record.target.artifact));
  switch (record.verb) {
    case 'offer.ruled':
      return `rules on a conflict between members in ${path}`;
    case 'offer.dismissed':
      return `dismisses what is offered for ${path}`;
    case 'offer.taken':
      return `takes what is offered for ${counted(record.patch.files.length, 'file')}`;
  }
}
