import { patternFor } from '../../common/sought';
import { compare } from '../../ledger/folds/order';
import { textOf } from '../../ledger/folds/row-text';
import { newestFirst } from '../../ledger/pages';
import type { CommandOf, Hit, Result } from '../commands';
import type { RoomParts } from '../parts';
import { peerConversationsIn } from '../peers/find';
import { settingOf } from './setting';

const BEFORE_MATCH = 40;
const EXCERPT_LENGTH = 140;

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
  const { ledger, liveText } = parts;
  const { folder } = settingOf(parts, scope);
  const hits: Hit[] = [];
  for await (const row of newestFirst(ledger.store, scope)) {
    const text = (liveText.get(row.id) ?? textOf(row, folder)).normalize();
    const index = text.search(sought);
    if (index !== -1) {
      const { id, position } = row;
      const count = text.match(sought)?.length ?? 0;
      hits.push({ scope, id, position, excerpt: excerptAt(text, index), count });
    }
    if (hits.length === limit) {
      break;
    }
  }
  return hits;
}

function excerptAt(text: string, index: number): string {
  const start = Math.max(0, index - BEFORE_MATCH);
  const end = start + EXCERPT_LENGTH;
  const words = text
    .slice(start, end)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${words.trim()}${end < text.length ? '…' : ''}`;
}
