import { compare, type Position } from '../../ledger/folds/order';
import type { Cause, TimelineItem } from '../../room/timeline/views';
import type { Lanes } from './lanes';

export interface Point {
  x: number;
  y: number;
}

export interface Edge {
  effect: TimelineItem;
  cause: Cause;
  path: string;
  /** Where it starts, if its cause lies between two rows because the filter leaves that out. */
  looseEnd?: Point;
}

/** From the top of a row to the middle of its first line. */
const NODE_OFFSET = 13;
/** The height in which an edge changes lanes. */
const BEND = 26;

/** `tops` has the top of each item's row. */
export function pointsOf(items: TimelineItem[], tops: number[], lanes: Lanes): Map<string, Point> {
  return new Map(
    items.map(({ hash, actor }, index) => [
      hash,
      { x: lanes.byActor.get(actor)?.x ?? 0, y: (tops[index] ?? 0) + NODE_OFFSET },
    ]),
  );
}

/**
 * An edge leaves its cause at once and runs down the lane of its effect, as a branch does. So the
 * calls of one turn hang from one cord, and an edge from far above comes in at the top.
 */
export function edgesOf(items: TimelineItem[], points: Map<string, Point>, lanes: Lanes): Edge[] {
  function looseEndOf(cause: Cause, to: Point): Point | undefined {
    const next = items.findIndex((item) => compare(item, cause) > 0);
    const below = next > 0 ? points.get(items[next]?.hash ?? '') : undefined;
    return below && { x: lanes.byActor.get(cause.actor)?.x ?? to.x, y: below.y - NODE_OFFSET };
  }

  return items.flatMap((effect) =>
    effect.causes.flatMap((cause) => {
      const to = points.get(effect.hash);
      if (!to) {
        return [];
      }
      const shown = points.get(cause.hash);
      const looseEnd = shown ? undefined : looseEndOf(cause, to);
      const from = shown ?? looseEnd ?? { x: to.x, y: 0 };
      return { effect, cause, looseEnd, path: pathBetween(from, to) };
    }),
  );
}

/** The record and those in sight that led to it. */
export function ancestryOf(items: TimelineItem[], record: Position | undefined): Set<string> {
  const found = new Set(record ? [record.hash] : []);
  for (const { hash, causes } of items.toReversed()) {
    if (found.has(hash)) {
      causes.filter(({ isBackground }) => !isBackground).forEach((each) => found.add(each.hash));
    }
  }
  return found;
}

function pathBetween(from: Point, to: Point): string {
  const end = Math.min(from.y + BEND, to.y);
  const middle = (from.y + end) / 2;
  const bend = from.x === to.x ? '' : `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${end}`;
  return `M${from.x} ${from.y}${bend}V${to.y}`;
}
