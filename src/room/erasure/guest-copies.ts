import { canLoseWords, findByRecord } from '../../ledger/erasing/by-record';
import { erasedBy } from '../../ledger/erasure';
import { nameOf } from '../../ledger/folds/actor';
import { signerOf } from '../../ledger/members/roles';
import { readEntries } from '../../ledger/reader';
import type { Entry, Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { partiesOf } from '../../ledger/talk-patches';
import { speakerIdOf } from '../peers/rights';
import { turnOfTalk } from '../peers/talks';

/**
 * Of a member's erasures that do not bind, those that name a copy of a message which that member
 * has sent to another's agent. They are no overreach: the host erases these with the request.
 */
export async function erasuresOfGuestCopies(store: Store, erasures: Entry[]): Promise<Set<Hash>> {
  const found = new Set<Hash>();
  for (const home of new Set(erasures.map(signerOf))) {
    const messages = await erasedMessagesOf(store, home);
    const copies = await copiesOf(store, messages);
    const own = erasures.filter((erasure) => signerOf(erasure) === home);
    // Read last, since the host may be erasing them at this moment, and then no search finds them.
    for (const entry of await store.get(own.map(erasedBy))) {
      if (entry.erased && messages.some(({ channel }) => channel === entry.channel)) {
        copies.add(entry.hash);
      }
    }
    own.filter((erasure) => copies.has(erasedBy(erasure))).forEach(({ hash }) => found.add(hash));
  }
  return found;
}

/** What hosts will erase by themselves, because this home's requests to them are among `erased`. */
export async function hostsCopiesOf(store: Store, erased: Entry[]): Promise<Set<Hash>> {
  const artifacts = erased.flatMap(({ verb, imported, target }) => {
    const parties = verb === 'talk.requested' && !imported && partiesOf(target.artifact);
    return parties ? turnOfTalk(target.artifact, parties.host) : [];
  });
  const filter = { artifacts, verbs: ['channel.message'] };
  return copiesOf(store, artifacts.length > 0 ? await readEntries(store, filter) : []);
}

/** The guest messages in a home's name for which it has recorded an erasure. */
async function erasedMessagesOf(store: Store, home: string): Promise<Entry[]> {
  const erasures = await readEntries(store, { verbs: ['record.erased'] });
  const named = await store.get(erasures.filter((each) => signerOf(each) === home).map(erasedBy));
  return named.filter(
    ({ verb, actor }) => verb === 'channel.message' && nameOf(actor) === speakerIdOf(home),
  );
}

async function copiesOf(store: Store, messages: Entry[]): Promise<Set<Hash>> {
  const copies = new Set<Hash>();
  for (const message of messages.filter(canLoseWords)) {
    // It is refused if the message has been erased meanwhile.
    const cuts = await findByRecord(store, message).catch(() => undefined);
    cuts?.forEach((_, hash) => copies.add(hash));
  }
  return copies;
}
