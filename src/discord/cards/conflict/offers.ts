import { fileArtifact } from '../../../ledger/files/patches';
import type { Ledger } from '../../../ledger/ledger';
import { readAll, readLatest } from '../../../ledger/reader';
import { ROOM_CHANNEL, type Hash, type Interaction } from '../../../ledger/record';
import type { Patch } from '../../../ledger/verbs';
import { QUIPU } from '../../../room/authors';

/** The conflict that a card last offered. Conflicts are computed, so one that has ended is gone. */
export type Offer = Patch<'discord.offered'>;

/** A conflict, as far as it takes to know its card. */
interface Matchable {
  id: string;
  drafts: { hunk: string }[];
}

export async function readOffer(ledger: Ledger, card: string): Promise<Offer | undefined> {
  return (await latest(ledger, card))?.patch;
}

/** By card, for those that have one. */
export async function readOffers(ledger: Ledger, cards: string[]): Promise<Map<string, Offer>> {
  const offers = new Map<string, Offer>();
  for (const card of cards) {
    const offer = await readOffer(ledger, card);
    if (offer) {
      offers.set(card, offer);
    }
  }
  return offers;
}

/** Adds a record only if the card offered another conflict before. */
export async function recordOffer(
  ledger: Ledger,
  card: string,
  offer: Offer,
  drafts: { hash: Hash }[],
): Promise<void> {
  const earlier = await latest(ledger, card);
  if (earlier?.patch.conflict !== offer.conflict) {
    await ledger.commit({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: artifactOf(card),
      verb: 'discord.offered',
      patch: offer,
      causes: earlier ? [earlier.hash] : drafts.map(({ hash }) => hash),
    });
  }
}

/**
 * The card of each conflict that has one, by the conflict's id. That id changes with the drafts,
 * so a card whose conflict is gone passes to a new one that still has one of its drafts.
 */
export function matchCards(
  offers: ReadonlyMap<string, Offer>,
  conflicts: Matchable[],
): Map<string, string> {
  const cards = new Map<string, string>();
  const free = new Map(offers);
  for (const isMatch of [isSame, sharesDraft]) {
    for (const conflict of conflicts.filter(({ id }) => !cards.has(id))) {
      const [card] = [...free].find(([, offer]) => isMatch(offer, conflict)) ?? [];
      if (card !== undefined) {
        cards.set(conflict.id, card);
        free.delete(card);
      }
    }
  }
  return cards;
}

/** The hunks that the owner kept, if they have chosen between the offer's drafts. */
export async function readKept(ledger: Ledger, offer: Offer): Promise<string[] | undefined> {
  // A conflict leaves the view before its ruling is on disk.
  await ledger.flush();
  const { store, home } = ledger;
  const artifacts = [fileArtifact(offer.path)];
  const rulings = (await readAll(store, { home, artifacts, verbs: ['merge.resolve'] })).flatMap(
    (record) => (record.verb === 'merge.resolve' ? record.patch : []),
  );
  return rulings.findLast(({ keeps, drops }) =>
    offer.drafts.every(({ hunk }) => keeps.includes(hunk) || drops.includes(hunk)),
  )?.keeps;
}

function isSame(offer: Offer, { id }: Matchable): boolean {
  return offer.conflict === id;
}

export function sharesDraft(offer: Offer, { drafts }: Matchable): boolean {
  return offer.drafts.some(({ hunk }) => drafts.some((draft) => draft.hunk === hunk));
}

async function latest(
  { store, home }: Ledger,
  card: string,
): Promise<Interaction<'discord.offered'> | undefined> {
  const record = await readLatest(store, { home, artifacts: [artifactOf(card)] });
  return record?.verb === 'discord.offered' ? record : undefined;
}

function artifactOf(card: string): string {
  return `card:${card}`;
}
