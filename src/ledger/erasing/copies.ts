import { compare, positionOf } from '../folds/order';
import { NOTE_VERBS } from '../knowledge/fold';
import { readAll, scan } from '../reader';
import { ROOM_CHANNEL, understand, type Entry } from '../record';
import type { Store } from '../store';
import { findByText } from './by-text';
import { bytesOf, cutUsesOfBytes } from './bytes';
import { entriesOf, type Cuts } from './cuts';
import { ERASED, Needles } from './needles';
import { MADE_BY_CALL, Trail, type Extent } from './trail';
import { wordsOf } from './words';

/** Shorter words are said again by chance. */
const SHORTEST_QUOTE = 8;

/** What an agent is prompted with, and so may repeat. */
const PROMPTING_VERBS = ['channel.message', 'message.edited', 'mail.sent', 'talk.requested'];

/** What carries words from one conversation into another. */
const PASSING_VERBS: string[] = [...NOTE_VERBS, 'mail.sent'];

type Take = (copy: Entry) => Promise<void>;

/** Adds what Quipu has made from the records in `cuts`, and what quotes a message or a note. */
export async function cutCopies(store: Store, cuts: Cuts, take: Take): Promise<void> {
  const messages = entriesIn(cuts).filter(({ verb }) => PROMPTING_VERBS.includes(verb));
  await takeRequests(store, messages, take);
  await takeParts(store, cuts, take);
  const originals = entriesIn(cuts);
  const trail = new Trail(await withSiblings(store, originals), originals);
  for await (const entry of scan(store, { after: originals[0] && positionOf(originals[0]) })) {
    if (trail.leadsTo(entry)) {
      await take(entry);
    }
  }
  await takeParts(store, cuts, take);

  const passed = entriesIn(cuts).filter(({ verb }) => PASSING_VERBS.includes(verb));
  const readers = (await readersOf(store, passed)).map((channel) => [channel, 'passed'] as const);
  // One that has only been told of a note may well be given the same message, such as "continue".
  const quoted: Record<Extent, Entry[]> = { all: [...messages, ...passed], passed };
  for (const [channel, extent] of new Map([...readers, ...trail.channels])) {
    await cutQuotes(store, cuts, channel, quoted[extent]);
  }
  await cutUsesOfBytes(store, cuts);
}

async function cutQuotes(
  store: Store,
  cuts: Cuts,
  channel: string,
  quoted: Entry[],
): Promise<void> {
  const needles = new Needles(quoted.flatMap(quotableIn).filter(isDistinct));
  const [first] = quoted.toSorted(compare);
  if (first && needles.reach > 0) {
    const found = await findByText(store, needles, { channel, after: positionOf(first) });
    found.cuts.forEach((each, hash) => cuts.set(hash, cuts.get(hash) ?? each));
  }
}

/** The conversations that have got the mail among `entries`, also those that fetched it by a tool. */
async function readersOf(store: Store, entries: Entry[]): Promise<string[]> {
  const mail = entries.filter(({ verb }) => verb === 'mail.sent');
  const filter = {
    artifacts: mail.map(({ target }) => target.artifact),
    verbs: ['mail.delivered'],
  };
  const deliveries = mail.length > 0 ? await readAll(store, filter) : [];
  const causes = await store.get(deliveries.flatMap(({ caused_by }) => caused_by));
  return causes.map(({ channel }) => channel).filter((channel) => channel !== ROOM_CHANNEL);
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

/** A note's key is a topic, which others name without quoting the note. */
function quotableIn(entry: Entry): string[] {
  const record = understand(entry);
  return record?.verb === 'knowledge.append' ? [record.patch.body] : wordsOf(entry);
}

function isDistinct(text: string): boolean {
  return text.trim().length >= SHORTEST_QUOTE && text !== ERASED;
}

/** A member's message has come as a request, which holds the same words. */
async function takeRequests(store: Store, messages: Entry[], take: Take): Promise<void> {
  const causes = await store.get(messages.flatMap(({ caused_by }) => caused_by));
  for (const request of causes.filter(({ verb }) => verb === 'talk.requested')) {
    await take(request);
  }
}

/** What is recorded apart, and earlier: a message's images, an edit's bytes, and calls. */
async function takeParts(store: Store, cuts: Cuts, take: Take): Promise<void> {
  const artifacts = [...cuts.values()].flatMap(({ entry }) => {
    const record = understand(entry);
    const isSpelledOut = record?.verb === 'workspace.edit' && record.patch.source === 'tool';
    return [...bytesOf(record), ...(isSpelledOut && record.patch.call ? [record.patch.call] : [])];
  });
  const made = entriesIn(cuts).filter(({ verb }) => MADE_BY_CALL.includes(verb));
  const causes = await store.get(made.flatMap(({ caused_by }) => caused_by));
  const calls = causes.filter(({ verb }) => verb.startsWith('tool.'));
  artifacts.push(...calls.map(({ target }) => target.artifact));
  const verbs = ['image.added', 'blob.added', 'tool.requested'];
  for (const record of artifacts.length > 0 ? await readAll(store, { artifacts, verbs }) : []) {
    await take(record);
  }
}
