import { headOf, headWithin } from './head';

/**
 * Cuts a line between words, or else between characters, so that no part is longer than `room`
 * once it is rendered. Joined, the parts are the line again.
 */
export function wrapped(
  line: string,
  room: number,
  render: (part: string) => string = (part) => part,
): string[] {
  const parts: string[] = [];
  let rest = line;
  while (rest.length > room || render(rest).length > room) {
    const head = headWithin(rest, room, render, wholeWords);
    parts.push(head);
    rest = rest.slice(head.length);
  }
  return [...parts, rest];
}

function wholeWords(text: string, length: number): string {
  const head = headOf(text, length);
  const space = head.lastIndexOf(' ');
  return space > 0 ? head.slice(0, space + 1) : head;
}
