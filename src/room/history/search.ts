import { patternFor } from '../../common/sought';
import { compare } from '../../ledger/folds/order';
import { newestFirst } from '../../ledger/pages';
import type { CommandOf, Hit, Result } from '../commands';
import type { RoomParts } from '../parts';
import { peerConversationsIn } from '../peers/find';
import { hitIn } from './hit';
import { settingOf } from './setting';

/** Searches rows and not records, because a reply's segments can cut a word in two. */
export async function search(
  parts: RoomParts,
  { text, scope, limit }: CommandOf<'search'>,
): Promise<Result<'search'>> {
  if (text.trim() === '') {
    return { hits: [], hasMore: false };
  }
  const sought = patternFor(text);
  const hits: Hit[] = [];
  for (const each of scope === undefined ? allScopes(parts) : [scope]) {
    hits.push(...(await searchScope(parts, each, sought, limit + 1)));
  }
  hits.sort((a, b) => compare(b.position, a.position));
  return { hits: hits.slice(0, limit), hasMore: hits.length > limit };
}

function allScopes({ state, peers }: RoomParts): Set<string> {
  const theirs = peerConversationsIn(peers.views).map(({ conversation }) => conversation.scope);
  return new Set([...state.scopes.keys(), ...theirs]);
}

async function searchScope(
  parts: RoomParts,
  scope: string,
  sought: RegExp,
  limit: number,
): Promise<Hit[]> {
  const { folder } = settingOf(parts, scope);
  const hits: Hit[] = [];
  for await (const row of newestFirst(parts.ledger.store, scope)) {
    const hit = await hitIn(parts, { scope, folder }, row, sought);
    if (hit) {
      hits.push(hit);
    }
    if (hits.length === limit) {
      break;
    }
  }
  return hits;
}
