/** The first `length` UTF-16 units, or one fewer: half of a character is not valid text. */
export function headOf(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/\p{Surrogate}$/u, '') : text;
}

/**
 * The longest start whose rendering is within `room`, or nearly. Escapes make a text grow, but to at
 * most a few times its length, so this ends soon. `cut` may give less than it is asked for.
 */
export function headWithin(
  text: string,
  room: number,
  render: (head: string) => string,
  cut = headOf,
): string {
  let head = cut(text, room);
  for (let size = render(head).length; size > room && head; size = render(head).length) {
    head = cut(head, Math.floor((head.length * room) / size));
  }
  return head;
}
