import { LIST_ID, rowIdOf, ROWS } from './markup';

/** The day's heading covers the top of the list, and a neighbour of the row should show too. */
const MARGIN = { top: 52, bottom: 26 };

export function firstInSight(list: Element): Element | undefined {
  const { top } = list.getBoundingClientRect();
  return [...list.querySelectorAll(ROWS)].find((row) => row.getBoundingClientRect().top >= top);
}

/** Scrolls the list alone. `scrollIntoView` would also shift the editor around the page. */
export function bringIntoSight(hash: string | undefined, where: 'nearest' | 'centre'): void {
  const list = document.getElementById(LIST_ID);
  const row = hash && document.getElementById(rowIdOf(hash))?.getBoundingClientRect();
  if (!list || !row) {
    return;
  }
  const area = list.getBoundingClientRect();
  const toTop = row.top - area.top - MARGIN.top;
  const toBottom = row.bottom - area.bottom + MARGIN.bottom;
  const nearest = Math.min(toTop, Math.max(toBottom, 0));
  list.scrollBy(0, where === 'centre' ? (toTop + toBottom) / 2 : nearest);
}

export function focus(id: string): void {
  document.getElementById(id)?.focus({ preventScroll: true });
}
