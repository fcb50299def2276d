// Marks matches without touching the DOM, which belongs to React.
import { itemElements } from '../list/mounted';

/** A match in the page: the key of its item, and how many come before it there. */
export interface Spot {
  key: string;
  ordinal: number;
}

/** A single letter can match more often than is of any use to paint. */
const MOST_PER_ITEM = 2000;
const EDGE_PX = 40;

/** Keeps the matches in `list` marked as its rows come and go. Returns what ends that. */
export function highlight(list: Element, pattern: RegExp, current: Spot | undefined): () => void {
  const paint = (): void => {
    const all = new Highlight();
    const chosen = new Highlight();
    for (const element of itemElements(list)) {
      const ranges = rangesIn(element, pattern);
      const range =
        element.dataset.item === current?.key ? nth(ranges, current?.ordinal) : undefined;
      ranges.forEach((each) => (each === range ? chosen : all).add(each));
    }
    CSS.highlights.set('find-match', all).set('find-current', chosen);
  };
  const changes = new MutationObserver(paint);
  changes.observe(list, { subtree: true, childList: true, characterData: true });
  paint();
  return () => {
    changes.disconnect();
    CSS.highlights.delete('find-match');
    CSS.highlights.delete('find-current');
  };
}

/**
 * Scrolls each box around a match, such as a wide code block, until the match is in sight.
 * Says whether the item shows one at all.
 */
export function scrollToMatch(item: HTMLElement, pattern: RegExp, ordinal: number): boolean {
  const range = nth(rangesIn(item, pattern), ordinal);
  if (!range) {
    return false;
  }
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const match = range.getBoundingClientRect();
    const view = box.getBoundingClientRect();
    const isList = box.matches('.scroller');
    if (match.left < view.left || match.right > view.right) {
      box.scrollLeft += match.left - view.left - view.width / 3;
    }
    if (match.top < view.top || match.bottom > view.bottom - (isList ? EDGE_PX : 0)) {
      box.scrollTop += match.top - view.top - view.height / 2;
    }
    if (isList) {
      break;
    }
  }
  return true;
}

/** The page can show fewer than the data holds, as when one is in the address of a link. */
function nth(ranges: Range[], ordinal = 0): Range | undefined {
  return ranges[ordinal] ?? ranges.at(-1);
}

/** A match can span several nodes, as it does in highlighted code. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let node: Node = element;
  let start = 0;
  let end = 0;
  /** Moves on to the node that holds a character. */
  const seek = (index: number): void => {
    while (index >= end && walker.nextNode()) {
      node = walker.currentNode;
      start = end;
      end += node.nodeValue?.length ?? 0;
    }
  };

  const ranges: Range[] = [];
  for (const { index, 0: text } of element.textContent.matchAll(pattern)) {
    const range = new Range();
    seek(index);
    range.setStart(node, index - start);
    seek(index + text.length - 1);
    range.setEnd(node, index + text.length - start);
    if (ranges.push(range) === MOST_PER_ITEM) {
      break;
    }
  }
  return ranges;
}
