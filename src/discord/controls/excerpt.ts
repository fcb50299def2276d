import { compare, positionOf } from '../../ledger/folds/order';
import { understand, type Entry } from '../../ledger/record';
import type { Query, Store } from '../../ledger/store';
import { Narrator } from '../../room/story/narrator';
import { isTold, story } from '../../room/story/story';
import type { Link } from '../links';
import { readTurn } from '../mirror/turn-reader';
import type { BridgeParts } from '../parts';
import { masked } from '../text/mask';

/** So that an answer costs the same however long the ledger is. */
export const MOST_EXAMINED = 10_000;
const RECORDS_PER_READ = 125;

/** What a thread shows in some form. Thoughts, notes and any verb that comes later are left out. */
const MIRRORED =
  /^(channel\.message|turn\.(prompted|said|planned|stopped|replied|ended)|tool\..*|frontier\..*)$/;

export interface Wish {
  count: number;
  /** Empty for any. */
  text: string;
  /** The links of the thread that is asked about. Absent for the whole room. */
  thread: Link[] | undefined;
  /** Anyone but the owner is told only of what has been mirrored. */
  seesAll: boolean;
}

export interface Excerpt {
  lines: string[];
  count: number;
  /** There are earlier records that were not looked at, although more were wanted. */
  isCutShort: boolean;
}

/** The latest records that fit a wish, told as `quipu timeline` tells them. */
export async function readExcerpt(parts: BridgeParts, wish: Wish): Promise<Excerpt> {
  const { store } = parts.ledger;
  const { folder } = parts.view();
  const narrator = await Narrator.load(store, folder);

  async function fits(entry: Entry): Promise<boolean> {
    // What a member has shared with the room is not this machine's to take to Discord.
    if (entry.synced) {
      return false;
    }
    if (!(await isTold(narrator, entry)) || !(wish.seesAll || (await isMirrored(parts, entry)))) {
      return false;
    }
    // Masked first, or a search could guess its way through a secret.
    const line = wish.text && masked(`${narrator.nameOf(entry)} ${await narrator.tell(entry)}`);
    return line.toLowerCase().includes(wish.text.toLowerCase());
  }

  const home = wish.seesAll ? undefined : parts.ledger.home;
  const filters = wish.thread?.map(({ scope }) => ({ home, channel: scope })) ?? [{ home }];
  const found = await Promise.all(filters.map((each) => findLatest(store, each, wish.count, fits)));
  const entries = found
    .flatMap((each) => each.entries)
    .sort(compare)
    .slice(-wish.count);
  const lines: string[] = [];
  for await (const line of story(store, folder, entries)) {
    lines.push(line);
  }
  return { lines, count: entries.length, isCutShort: found.some((each) => each.isCutShort) };
}

async function findLatest(
  store: Store,
  filter: Pick<Query, 'home' | 'channel'>,
  count: number,
  fits: (entry: Entry) => Promise<boolean>,
): Promise<{ entries: Entry[]; isCutShort: boolean }> {
  const entries: Entry[] = [];
  let before: Query['before'];
  for (let examined = 0; examined < MOST_EXAMINED; examined += RECORDS_PER_READ) {
    const page = await store.query({
      ...filter,
      before,
      newestFirst: true,
      limit: RECORDS_PER_READ,
    });
    for (const entry of page) {
      if (entries.length < count && (await fits(entry))) {
        entries.push(entry);
      }
      before = positionOf(entry);
    }
    if (entries.length === count || page.length < RECORDS_PER_READ) {
      return { entries, isCutShort: false };
    }
  }
  return { entries, isCutShort: true };
}

async function isMirrored({ links, ledger }: BridgeParts, entry: Entry): Promise<boolean> {
  const link = links.of(entry.channel);
  if (!link || !MIRRORED.test(entry.verb) || (link.since && compare(entry, link.since) <= 0)) {
    return false;
  }
  const record = understand(entry);
  if (record?.verb !== 'channel.message' || record.patch.source) {
    return true;
  }
  // One from the panel is posted only in the words in which it reaches the agent.
  const turn = await readTurn(ledger, entry.target.artifact);
  return turn?.prompt !== undefined && turn.text === record.patch.text;
}
