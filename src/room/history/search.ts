import { patternFor } from '../../common/sought';
import { groupByArtifact } from '../../ledger/folds/fold';
import { compare, positionOf, type Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { readAll, readEntries } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import { joinSpans, skipBack, type Span } from '../../ledger/spans';
import type { Store } from '../../ledger/store';
import { readBuildFacts } from '../build-facts';
import type { CommandOf, Result } from '../commands';
import type { RoomParts } from '../parts';
import { peerConversationsIn } from '../peers/find';
import { whereabouts } from '../story/whereabouts';
import type { Hit } from './commands';
import { hitIn } from './hit';
import { settingOf } from './setting';

const RECORDS_PER_READ = 130;
const END_OF_TIME: Position = { time: Number.MAX_VALUE, hash: '' };

/** Searches rows and not records, because a reply's segments can cut a word in two. */
export async function search(
  parts: RoomParts,
  { text, scope, limit }: CommandOf<'search'>,
): Promise<Result<'search'>> {
  if (text.trim() === '') {
    return { hits: [], hasMore: false };
  }
  const sought = patternFor(text);
  const scopes = scope === undefined ? allScopes(parts) : new Set([scope]);
  const { store } = parts.ledger;
  const hits: Hit[] = [];
  for await (const entries of newestWithin(store, await spansOf(parts, text), scope)) {
    const listed = entries.filter(({ channel }) => scopes.has(channel));
    for (const { row, channel } of await rowsAt(store, listed)) {
      const { folder } = settingOf(parts, channel);
      const hit = await hitIn(parts, { scope: channel, folder }, row, sought);
      if (hit) {
        hits.push(hit);
      }
    }
    if (hits.length > limit) {
      break;
    }
  }
  hits.sort((a, b) => compare(b.position, a.position));
  return { hits: hits.slice(0, limit), hasMore: hits.length > limit };
}

function allScopes({ state, peers }: RoomParts): Set<string> {
  const theirs = peerConversationsIn(peers.views).map(({ conversation }) => conversation.scope);
  return new Set([...state.scopes.keys(), ...theirs]);
}

/** A row that is streaming has words that the ledger does not have yet. */
async function spansOf(
  { ledger, liveText, site }: RoomParts,
  text: string,
): Promise<Span[] | undefined> {
  const live = await readEntries(ledger.store, { artifacts: liveText.rows });
  const { rowWords } = await readBuildFacts(site.dist);
  const spans = await whereabouts(ledger.store, [text], rowWords);
  return spans && joinSpans([...spans, ...live.map(({ time }): Span => [time, time])]);
}

/** Pages of entries, newest first, that leave out none within the spans. */
async function* newestWithin(
  store: Store,
  spans: Span[] = [[-Infinity, Infinity]],
  channel: string | undefined,
): AsyncGenerator<Entry[]> {
  let before = skipBack(spans, END_OF_TIME);
  while (before) {
    const page = await store.query({ channel, before, newestFirst: true, limit: RECORDS_PER_READ });
    yield page;
    const last = page[RECORDS_PER_READ - 1];
    before = last && skipBack(spans, positionOf(last));
  }
}

/** The rows that these entries place. Their other records may lie anywhere. */
async function rowsAt(store: Store, entries: Entry[]): Promise<{ row: Row; channel: string }[]> {
  const channels = new Map(entries.map(({ hash, channel }) => [hash, channel]));
  const artifacts = [...new Set(entries.map(({ target }) => target.artifact))];
  const groups = groupByArtifact(await readAll(store, { artifacts }));
  return [...groups.values()].flatMap(rowsOf).flatMap((row) => {
    const channel = channels.get(row.position.hash);
    return channel === undefined ? [] : { row, channel };
  });
}
