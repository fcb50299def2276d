/** The first characters of a text, on one line. An ellipsis says that there is more. */
export function startOf(text: string, length: number): string {
  const characters = Array.from(text.trim().replace(/\s+/g, ' '));
  const start = characters.slice(0, length).join('');
  return characters.length > length ? `${start}…` : start;
}
