import { startOf } from '../../../common/start-of';
import { fitted, plain } from '../../text/escape';
import { masked } from '../../text/mask';

type Render = (text: string) => string;

/** Far more than a message holds. It spares masking a megabyte to show one line of it. */
const MOST_READ = 20_000;

/** The start of a text on one line. A secret is masked first, since half of one has no known shape. */
export function gist(text: string, length: number): string {
  return startOf(masked(text.slice(0, MOST_READ)), length);
}

/** As much of a text as is within the limit once it is rendered, with an ellipsis for the rest. */
export function clipped(text: string, render: Render, limit: number): string {
  return fitted(text.slice(0, MOST_READ), limit, render);
}

/** A gist that is within the limit once it is escaped. */
export function shortLine(text: string, limit: number, render: Render = plain): string {
  return fitted(gist(text, limit), limit, render);
}

/** The last lines that fit, after one that stands for the others. Each counts with its line break. */
export function lastLines<Item>(
  items: Item[],
  render: (item: Item) => string,
  room: number,
  summarize: (count: number) => string,
): string[] {
  const lines: string[] = [];
  let left = room - sizeOf([summarize(items.length)]);
  for (const item of items.toReversed()) {
    const line = render(item);
    left -= sizeOf([line]);
    if (left < 0) {
      return [summarize(items.length - lines.length), ...lines];
    }
    lines.unshift(line);
  }
  return lines;
}

export function sizeOf(lines: string[]): number {
  return lines.reduce((size, line) => size + line.length + 1, 0);
}
