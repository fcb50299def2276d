import { fileArtifact } from '../../../ledger/files/patches';
import type { Ledger } from '../../../ledger/ledger';
import { readAll, readLatest } from '../../../ledger/reader';
import { ROOM_CHANNEL, type Interaction } from '../../../ledger/record';
import type { Patch } from '../../../ledger/verbs';
import { QUIPU } from '../../../room/authors';
import type { ConflictView } from '../../../room/views';

/** The conflict that a card last offered. Conflicts are computed, so one that has ended is gone. */
export type Offer = Patch<'discord.offered'>;

export async function readOffer(ledger: Ledger, card: string): Promise<Offer | undefined> {
  return (await latest(ledger, card))?.patch;
}

/** Adds a record only if the card offered another conflict before. */
export async function recordOffer(
  ledger: Ledger,
  card: string,
  { id, path, line, drafts }: ConflictView,
): Promise<void> {
  const earlier = await latest(ledger, card);
  if (earlier?.patch.conflict !== id) {
    const offered = drafts.map(({ hunk, writers }) => ({ hunk, scope: writers[0]?.scope }));
    await ledger.commit({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: artifactOf(card),
      verb: 'discord.offered',
      patch: { conflict: id, path, line, drafts: offered },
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
  conflicts: ConflictView[],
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

function isSame(offer: Offer, { id }: ConflictView): boolean {
  return offer.conflict === id;
}

function sharesDraft(offer: Offer, { drafts }: ConflictView): boolean {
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
