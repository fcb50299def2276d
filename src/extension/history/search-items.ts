import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Hit } from '../../room/commands';
import { pickText } from '../pick-text';
import {
  conversationsElsewhere,
  conversationsIn,
  locate,
  locateElsewhere,
  titleOf,
} from '../rooms/conversations';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { conversationItem, type ConversationItem } from './conversation-item';

/** Without an address, it is a note about the search. */
export type SearchItem = vscode.QuickPickItem & Partial<ConversationItem>;

interface Findings {
  hits: (Hit & { room: string })[];
  hasMore: boolean;
  failure?: string;
}

/** Enough to fill the list. Hits that lie far apart take a read each, so the rest come after. */
export const FIRST_HITS = 8;
export const MOST_HITS = 100;

export function titleItems(rooms: Rooms, sought: string): SearchItem[] {
  const folded = (text: string): string => text.normalize().toLowerCase();
  return [...conversationsIn(rooms.all, { withFormer: true }), ...conversationsElsewhere(rooms.all)]
    .filter(({ conversation }) => folded(titleOf(conversation)).includes(folded(sought)))
    .map((located) => ({ ...conversationItem(rooms, located), alwaysShow: true }));
}

/** The rows of all rooms that hold the text, newest first, then notes on what is missing. */
export async function contentItems(
  rooms: Rooms,
  sought: string,
  limit: number,
): Promise<{ items: SearchItem[]; hasMore: boolean }> {
  const used = rooms.all.filter((room) => room.status.state !== 'closed');
  const findings = await Promise.all(used.map((room) => searchRoom(room, sought, limit)));
  const hits = findings
    .flatMap((each) => each.hits)
    .sort((a, b) => b.position.time - a.position.time);

  const items = hits.slice(0, limit).flatMap<SearchItem>((hit) => {
    const { room, scope, id, position, excerpt } = hit;
    const located = locate(rooms, { room, scope }) ?? locateElsewhere(rooms, { room, scope });
    return located
      ? {
          ...conversationItem(rooms, located, position.time),
          detail: pickText(excerpt),
          target: { kind: 'row', id, position, sought },
          alwaysShow: true,
        }
      : [];
  });
  const hasMore = hits.length > limit || findings.some((each) => each.hasMore);
  if (hasMore && limit === MOST_HITS) {
    items.push(note('info', `These are the newest ${MOST_HITS}. Type more to reach older ones.`));
  }
  const failures = findings.flatMap(({ failure }) => (failure ? note('error', failure) : []));
  return { items: [...items, ...failures], hasMore };
}

export function note(icon: string, text: string): SearchItem {
  return { label: pickText(text), iconPath: new vscode.ThemeIcon(icon), alwaysShow: true };
}

/** One room that cannot be read must not hide what the others have. */
async function searchRoom(room: FolderRoom, text: string, limit: number): Promise<Findings> {
  try {
    const client = await room.open();
    const { hits, hasMore } = await client.run({ type: 'search', text, limit });
    return { hits: hits.map((hit) => ({ ...hit, room: room.id })), hasMore };
  } catch (error) {
    const failure = `Cannot search ${room.folder.name}: ${messageOf(error)}`;
    return { hits: [], hasMore: false, failure };
  }
}
