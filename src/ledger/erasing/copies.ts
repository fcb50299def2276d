import { fileArtifact } from '../files/patches';
import { compare, positionOf } from '../folds/order';
import { readAll, scan } from '../reader';
import { ROOM_CHANNEL, understand, type Entry, type Hash, type Interaction } from '../record';
import type { Store } from '../store';
import { findByText } from './by-text';
import { bytesOf, cutUsesOfBytes } from './bytes';
import { entriesOf, type Cuts } from './cuts';
import { ERASED, Needles } from './needles';
import { wordsOf } from './words';

/** Shorter words are said again by chance. */
const SHORTEST_QUOTE = 8;

/** What an agent is prompted with, and so may repeat. */
const PROMPTING_VERBS = ['channel.message', 'message.edited', 'mail.sent'];

type Take = (copy: Entry) => Promise<void>;

/** Adds what Quipu has made from the records in `cuts`, and what quotes a message among them. */
export async function cutCopies(store: Store, cuts: Cuts, take: Take): Promise<void> {
  const messages = entriesIn(cuts).filter(({ verb }) => PROMPTING_VERBS.includes(verb));
  await takeParts(store, cuts, take);
  const originals = entriesIn(cuts);
  const trail = new Trail(await withSiblings(store, originals), originals);
  for await (const entry of scan(store, { after: originals[0] && positionOf(originals[0]) })) {
    if (trail.leadsTo(entry)) {
      await take(entry);
    }
  }
  await takeParts(store, cuts, take);

  const needles = new Needles(messages.flatMap(wordsOf).filter(isDistinct));
  const after = messages[0] && positionOf(messages[0]);
  for (const channel of needles.reach > 0 ? trail.channels : []) {
    const found = await findByText(store, needles, { channel, after });
    found.cuts.forEach((each, hash) => cuts.set(hash, cuts.get(hash) ?? each));
  }
  await cutUsesOfBytes(store, cuts);
}

/** Oldest first. */
function entriesIn(cuts: Cuts): Entry[] {
  return [...cuts.values()].map(({ entry }) => entry).sort(compare);
}

/** A copy of a row names the record that places it, which may be any of its artifact. */
async function withSiblings(store: Store, entries: Entry[]): Promise<Entry[]> {
  const rows = entries.filter(
    ({ channel, verb }) => channel !== ROOM_CHANNEL && verb !== 'scope.titled',
  );
  const artifacts = [...new Set(rows.map(({ target }) => target.artifact))];
  const siblings = await Promise.all(artifacts.map((artifact) => entriesOf(store, artifact)));
  return [...entries, ...siblings.flat()];
}

function isDistinct(text: string): boolean {
  return text.trim().length >= SHORTEST_QUOTE && text !== ERASED;
}

/** Follows some records through those that come after them, oldest first. */
class Trail {
  /** The conversations that the words have reached. */
  readonly channels = new Set<string>();
  readonly #hashes = new Set<Hash>();
  readonly #artifacts = new Set<string>();
  readonly #words: Set<string>;

  constructor(siblings: Entry[], originals: Entry[]) {
    siblings.forEach((entry) => this.#add(entry));
    this.#words = new Set(originals.flatMap(wordsOf).filter((text) => text && text !== ERASED));
  }

  leadsTo(entry: Entry): boolean {
    const record = understand(entry);
    if (record?.verb === 'scope.opened' && this.#goesOnFrom(record)) {
      this.channels.add(entry.channel);
    }
    const isCopy = record !== undefined && this.#isCopy(record);
    if (isCopy) {
      this.#add(entry);
    }
    return isCopy;
  }

  #isCopy(record: Interaction): boolean {
    const isCaused = record.caused_by.some((cause) => this.#hashes.has(cause));
    const repeats = (): boolean => wordsOf(record).some((text) => this.#words.has(text));
    switch (record.verb) {
      case 'row.inherited':
        return isCaused;
      case 'scope.titled':
        return isCaused && record.role !== 'owner';
      case 'channel.message':
        return isCaused && repeats();
      case 'turn.prompted':
        return (isCaused || this.channels.has(record.channel)) && repeats();
      case 'session.started':
        return this.channels.has(record.channel) && record.patch.primed !== undefined;
      case 'workspace.edit':
        return this.#artifacts.has(record.patch.call ?? '');
      case 'inbox.noted':
        return this.#artifacts.has(fileArtifact(record.patch.path));
      default:
        return false;
    }
  }

  #goesOnFrom({ patch: { origin } }: Interaction<'scope.opened'>): boolean {
    return origin !== undefined && 'scope' in origin && this.channels.has(origin.scope);
  }

  #add({ hash, channel, target }: Entry): void {
    this.#hashes.add(hash);
    this.#artifacts.add(target.artifact);
    if (channel !== ROOM_CHANNEL) {
      this.channels.add(channel);
    }
  }
}

/** What is recorded apart, and earlier: a message's images, an edit's bytes and its call. */
async function takeParts(store: Store, cuts: Cuts, take: Take): Promise<void> {
  const artifacts = [...cuts.values()].flatMap(({ entry }) => {
    const record = understand(entry);
    const isSpelledOut = record?.verb === 'workspace.edit' && record.patch.source === 'tool';
    return [...bytesOf(record), ...(isSpelledOut && record.patch.call ? [record.patch.call] : [])];
  });
  const verbs = ['image.added', 'blob.added', 'tool.requested'];
  for (const record of artifacts.length > 0 ? await readAll(store, { artifacts, verbs }) : []) {
    await take(record);
  }
}
