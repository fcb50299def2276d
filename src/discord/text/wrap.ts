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
    const head = longestHead(rest, room, render);
    parts.push(head);
    rest = rest.slice(head.length);
  }
  return [...parts, rest];
}

function longestHead(text: string, room: number, render: (part: string) => string): string {
  let head = cut(text, room);
  // Rendering makes a text at most a few times as long, so this ends soon.
  while (render(head).length > room) {
    head = cut(head, Math.min(head.length - 1, (head.length * room) / render(head).length));
  }
  return head;
}

function cut(text: string, length: number): string {
  const head = text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
  const space = head.lastIndexOf(' ');
  return space > 0 ? head.slice(0, space + 1) : head;
}
