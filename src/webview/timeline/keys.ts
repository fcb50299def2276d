import type { Position } from '../../ledger/folds/order';
import type { TimelineItem } from '../../room/timeline/views';

const ROWS_PER_PAGE = 15;

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -ROWS_PER_PAGE,
  PageDown: ROWS_PER_PAGE,
};

/**
 * The record that a key leads to from a row: one above or below, on the left its latest cause, on
 * the right its first effect. Undefined if the key means nothing here.
 */
export function targetOfKey(
  key: string,
  items: TimelineItem[],
  from: TimelineItem,
): Position | undefined {
  const step = STEPS[key];
  if (step !== undefined) {
    return items[Math.min(Math.max(items.indexOf(from) + step, 0), items.length - 1)];
  }
  if (key === 'ArrowLeft') {
    return from.causes.findLast(({ isBackground }) => !isBackground) ?? from.causes.at(-1) ?? from;
  }
  if (key === 'ArrowRight') {
    return items.find(({ causes }) => causes.some(({ hash }) => hash === from.hash)) ?? from;
  }
  return undefined;
}

export function isMoveKey(key: string): boolean {
  return key in STEPS || key === 'ArrowLeft' || key === 'ArrowRight';
}
