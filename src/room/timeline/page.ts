import { compare, positionOf, type Position } from '../../ledger/folds/order';
import { understand, type Entry } from '../../ledger/record';
import { skipBack, type Span } from '../../ledger/spans';
import type { Store } from '../../ledger/store';
import type { TimelineFilter } from './commands';
import { readEdges } from './edges';
import { verbsOf } from './kinds';
import { Sieve } from './sieve';
import { Teller, type TimelineSource } from './teller';
import type { TimelineItem, TimelinePage } from './views';
import { cutShort } from './words';

export interface PageRequest {
  direction: 'older' | 'newer';
  from?: Position;
  filter?: TimelineFilter;
  limit: number;
}

/** The store answers one query at a time, so an agent's write waits for one read at most. */
const RECORDS_PER_READ = 125;
/** Whoever wants more asks again, so a search is cancelled by not asking. */
export const MOST_EXAMINED = 2000;
/** The same once a search for a text has something to show. */
const ENOUGH_EXAMINED = 500;

const ADDED_TO = ['turn.said', 'turn.thought', 'turn.quoted', 'tool.updated'];

/** Reads from an index, next to a position, until it has `limit` items or has looked at enough. */
export async function readTimelinePage(
  source: TimelineSource,
  request: PageRequest,
): Promise<TimelinePage> {
  const { direction, filter = {}, limit } = request;
  const teller = await Teller.load(source);
  const sieve = new Sieve(teller, filter);
  const told = new Map<string, { entry: Entry; item: Omit<TimelineItem, 'causes'> }>();
  const tell = async (entries: Entry[]): Promise<void> => {
    for (const entry of entries) {
      told.set(entry.hash, { entry, item: cutShort(await teller.tell(entry), sieve.pattern) });
    }
  };

  const examined: Entry[] = [];
  let hasMore = true;
  const skip = skipping(sieve, direction);
  const mayGoOn = (): boolean =>
    told.size < limit &&
    examined.length < (told.size > 0 && sieve.pattern ? ENOUGH_EXAMINED : MOST_EXAMINED);
  while (hasMore && mayGoOn()) {
    // The first read skips nothing, since a page says where it began.
    const reached = examined.at(-1);
    const from = reached ? await skip(reached) : request.from;
    const read = reached && !from ? [] : await readNext(source.store, request, from);
    const passed = (await sieve.sift(read)).slice(0, limit - told.size);
    await tell(passed);
    const last = told.size === limit ? passed.at(-1) : read.at(-1);
    examined.push(...read.slice(0, read.findIndex((entry) => entry === last) + 1));
    hasMore = read.length === RECORDS_PER_READ || last !== read.at(-1);
  }
  if (direction === 'newer') {
    await tell(await sieve.sift(await readAddedTo(source.store, examined)));
  }

  const entries = [...told.values()].map(({ entry }) => entry);
  const edges = await readEdges(source.store, entries, { bridges: !filter.withBookkeeping });
  const items = [...told].map(([hash, { item }]) => ({ ...item, causes: edges.get(hash) ?? [] }));
  return { items: items.sort(compare), examined: spanOf(examined), hasMore };
}

/** Answers with where to go on from a position, unless nothing beyond it can pass. */
function skipping(
  sieve: Sieve,
  direction: PageRequest['direction'],
): (reached: Position) => Promise<Position | undefined> {
  let asked: Promise<Span[] | undefined> | undefined;
  return async (reached) => {
    const spans = direction === 'older' ? await (asked ??= sieve.spans()) : undefined;
    return spans ? skipBack(spans, reached) : reached;
  };
}

function readNext(
  store: Store,
  { direction, filter }: PageRequest,
  from: Position | undefined,
): Promise<Entry[]> {
  const edge = from && positionOf(from);
  return store.query({
    ...(direction === 'older' ? { before: edge, newestFirst: true } : { after: edge }),
    verbs: filter?.kind && verbsOf(filter.kind),
    withUnverified: true,
    limit: RECORDS_PER_READ,
  });
}

/** The first records of the replies and calls which began before these entries, and go on in them. */
async function readAddedTo(store: Store, entries: Entry[]): Promise<Entry[]> {
  const begun = new Set(entries.filter(isBeginning).map(({ target }) => target.artifact));
  const artifacts = entries
    .filter(({ unverified }) => !unverified)
    .filter(({ verb, target }) => ADDED_TO.includes(verb) && !begun.has(target.artifact))
    .map(({ target }) => target.artifact);
  const firsts = [...new Set(artifacts)].map((each) =>
    store.query({ artifacts: [each], limit: 1 }),
  );
  return (await Promise.all(firsts)).flat();
}

function isBeginning(entry: Entry): boolean {
  if (!ADDED_TO.includes(entry.verb)) {
    return entry.verb === 'tool.requested';
  }
  const patch = understand(entry)?.patch;
  return patch !== undefined && 'offset' in patch && patch.offset === 0;
}

function spanOf(entries: Entry[]): TimelinePage['examined'] {
  const [first, last = first] = [entries[0], entries.at(-1)]
    .filter((entry) => entry !== undefined)
    .map(positionOf)
    .sort(compare);
  return first && last && { first, last, count: entries.length };
}
