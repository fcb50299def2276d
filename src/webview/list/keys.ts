import type { KeyboardEvent } from 'react';
import { itemElements } from './mounted';
import type { Reader } from './reader';

/** A page keeps a little of the last one in sight. */
const PAGE = 0.875;
const STEP_PX = 60;

/** Moves through the list, unless the key belongs to a field or another control inside it. */
export function onListKey(event: KeyboardEvent<HTMLElement>, reader: Reader): void {
  const { currentTarget: scroller, target } = event;
  if (
    !(target instanceof HTMLElement) ||
    target.matches('input, textarea, select') ||
    event.defaultPrevented ||
    event.altKey ||
    event.shiftKey
  ) {
    return;
  }
  const isPlain = !event.ctrlKey && !event.metaKey;
  const isOnRow = target === scroller || target.matches('[data-item]');
  if (event.key === 'Home') {
    void reader.goToBeginning();
  } else if (event.key === 'End') {
    reader.viewport.follow();
  } else if (isPlain && (event.key === 'PageUp' || event.key === 'PageDown')) {
    scroller.scrollBy(0, (event.key === 'PageUp' ? -PAGE : PAGE) * scroller.clientHeight);
  } else if (isPlain && isOnRow && (event.key === 'ArrowUp' || event.key === 'ArrowDown')) {
    step(scroller, target, event.key === 'ArrowUp' ? -1 : 1);
  } else {
    return;
  }
  event.preventDefault();
}

/** Focuses the next row, once all of the current one has been scrolled through. */
function step(scroller: HTMLElement, current: HTMLElement, direction: 1 | -1): void {
  const view = scroller.getBoundingClientRect();
  const rows = itemElements(scroller).filter((element) => element.hasChildNodes());
  const inView = rows.filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  });
  const beyondEdge = (element: HTMLElement): number => {
    const { top, bottom } = element.getBoundingClientRect();
    return direction === 1 ? bottom - view.bottom : view.top - top;
  };

  if (!inView.includes(current)) {
    inView.at(direction === 1 ? 0 : -1)?.focus({ preventScroll: true });
  } else if (beyondEdge(current) > 1) {
    scroller.scrollBy(0, direction * Math.min(STEP_PX, beyondEdge(current)));
  } else {
    const next = rows[rows.indexOf(current) + direction];
    if (next) {
      next.focus({ preventScroll: true });
      scroller.scrollBy(0, direction * Math.min(PAGE * view.height, Math.max(0, beyondEdge(next))));
    }
  }
}
