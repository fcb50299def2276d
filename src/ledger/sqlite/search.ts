import { groupBy } from '../../common/group-by';
import { compare } from '../folds/order';
import type { Query } from '../store';
import type { PackedStoredEntry } from './row';
import type { Shelf } from './shelf';
import type { Place, Table } from './table';
import type { Volume } from './volume';

/** Without a volume, it is in the recent table. */
type Found = Place & { volume?: Volume };

/** Answers a query from the recent table and the volumes as one table of them all would. */
export function search(recent: Table, shelf: Shelf, given: Query): PackedStoredEntry[] {
  if (shelf.volumes.length === 0) {
    return recent.query(given);
  }
  const query = given.unless
    ? { ...given, artifacts: openArtifacts(recent, shelf, given), unless: undefined }
    : given;
  const entries = [...groupBy(find(recent, shelf, query), ({ volume }) => volume)].flatMap(
    ([volume, places]) => {
      const seqs = places.map(({ seq }) => seq);
      return volume ? volume.read((table) => table.at(seqs)) : recent.at(seqs);
    },
  );
  return entries.sort(orderOf(query));
}

/** Starts where the first results are likeliest, so that a full page rules the other volumes out. */
function find(recent: Table, shelf: Shelf, query: Query): Found[] {
  const except = shelf.recalled();
  const order = orderOf(query);
  const sources = [...shelf.volumes, undefined];
  let found: Found[] = [];
  for (const volume of query.newestFirst ? sources.reverse() : sources) {
    const rest = stillWanted(query, found[query.limit - 1], volume);
    const narrowed = rest && volume ? volume.sieve.query(rest) : rest;
    if (narrowed) {
      const places = volume
        ? volume.read((table) => table.places({ ...narrowed, except }))
        : recent.places(narrowed);
      found = [...found, ...places.map((place) => ({ ...place, volume }))];
      found = found.sort(order).slice(0, query.limit);
    }
  }
  return found;
}

/** Once a page is full, only what comes ahead of its `last` can get into it. */
function stillWanted(query: Query, last?: Place, volume?: Volume): Query | undefined {
  if (!last) {
    return query;
  }
  if (query.arrivedAfter === undefined) {
    return query.newestFirst ? { ...query, after: last } : { ...query, before: last };
  }
  if (query.newestFirst) {
    return { ...query, arrivedAfter: last.seq };
  }
  return volume && volume.listing.firstSeq > last.seq ? undefined : query;
}

/** What opens a thing and what closes it may lie in different volumes. */
function openArtifacts(recent: Table, shelf: Shelf, query: Query): string[] {
  const except = shelf.recalled();
  const candidates = query.artifacts ?? [
    ...recent.artifacts(query),
    ...shelf.matching(query, (volume) => volume.unclosedArtifacts(query)),
    // A volume's shapes may count a recalled record for a home that it is no longer of.
    ...recent.at(except).map(({ target }) => target.artifact),
  ];
  const artifacts = [...new Set(candidates)];
  const closing = { artifacts, verbs: query.unless, home: query.home, limit: query.limit };
  const closed = new Set([
    ...recent.artifacts(closing),
    ...shelf.matching(closing, (volume, narrowed) =>
      volume.read((table) => table.artifacts({ ...narrowed, except })),
    ),
  ]);
  return artifacts.filter((artifact) => !closed.has(artifact));
}

function orderOf({ arrivedAfter, newestFirst }: Query): (a: Place, b: Place) => number {
  const ascending = arrivedAfter === undefined ? compare : (a: Place, b: Place) => a.seq - b.seq;
  return newestFirst ? (a, b) => ascending(b, a) : ascending;
}
