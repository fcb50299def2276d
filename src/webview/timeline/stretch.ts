import { compare, positionOf, type Position } from '../../ledger/folds/order';
import type { TimelineItem, TimelinePage } from '../../room/timeline/views';

export type Direction = 'older' | 'newer';

/** All that the page holds, however far the reader scrolls. */
export const MOST_ITEMS = 200;

/** A part of the timeline without gaps: every item between two positions. */
export interface Stretch {
  /** Oldest first. */
  items: TimelineItem[];
  /** The first and the last record that it covers. Absent until it covers any. */
  first?: Position;
  last?: Position;
  hasOlder: boolean;
  hasNewer: boolean;
}

export const NOTHING: Stretch = { items: [], hasOlder: false, hasNewer: false };

export function justBefore({ time }: Position): Position {
  return { time, hash: '' };
}

export function edgeOf(stretch: Stretch, direction: Direction): Position | undefined {
  return direction === 'older' ? stretch.first : stretch.last;
}

export function hasMore(stretch: Stretch, direction: Direction): boolean {
  return direction === 'older' ? stretch.hasOlder : stretch.hasNewer;
}

export function covers(
  { first, last }: Pick<Stretch, 'first' | 'last'>,
  position: Position,
): boolean {
  return Boolean(first && last && compare(first, position) <= 0 && compare(position, last) <= 0);
}

/** Adds a page at one end, and gives up as much at the other as it must. */
export function extended(stretch: Stretch, page: TimelinePage, direction: Direction): Stretch {
  const { examined } = page;
  const items = merged(stretch, page);
  return direction === 'older'
    ? withoutNewest({
        ...stretch,
        items,
        first: examined?.first ?? stretch.first,
        last: stretch.last ?? examined?.last,
        hasOlder: page.hasMore,
      })
    : withoutOldest({
        ...stretch,
        items,
        first: stretch.first ?? examined?.first,
        last: examined?.last ?? stretch.last,
        hasNewer: page.hasMore,
      });
}

/** Puts a page that was read again in the place of what the stretch had there. */
export function revised(stretch: Stretch, page: TimelinePage): Stretch {
  const items = merged(stretch, page).filter((item) => covers(stretch, item));
  return withoutNewest({ ...stretch, items });
}

function merged(
  { items, first }: Stretch,
  { items: read, examined }: TimelinePage,
): TimelineItem[] {
  const isExamined = (item: Position): boolean => covers(examined ?? {}, item);
  // A reply that the page adds to may have begun before the stretch.
  const belongs = (item: Position): boolean =>
    isExamined(item) || (first !== undefined && compare(first, item) <= 0);
  const all = [...items.filter((item) => !isExamined(item)), ...read.filter(belongs)];
  return [...new Map(all.map((item) => [item.hash, item])).values()].sort(compare);
}

function withoutNewest(stretch: Stretch): Stretch {
  const items = stretch.items.slice(0, MOST_ITEMS);
  const last = items.at(-1);
  return last && items.length < stretch.items.length
    ? { ...stretch, items, last: positionOf(last), hasNewer: true }
    : stretch;
}

function withoutOldest(stretch: Stretch): Stretch {
  const items = stretch.items.slice(-MOST_ITEMS);
  const [first] = items;
  return first && items.length < stretch.items.length
    ? { ...stretch, items, first: positionOf(first), hasOlder: true }
    : stretch;
}
