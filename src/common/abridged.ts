/** Both ends of a text that is too long, since an output's last lines often matter most. */
export function abridged(text: string, limit: number): string {
  if (text.length <= limit) {
    return text;
  }
  const half = Math.floor(limit / 2);
  // A cut may split a character, and half of one is not valid text.
  const head = text.slice(0, half).replace(/\p{Surrogate}$/u, '');
  const tail = text.slice(-half).replace(/^\p{Surrogate}/u, '');
  return `${head}${gapOf(text.length - head.length - tail.length)}${tail}`;
}

export function gapOf(characters: number): string {
  // The first `toLocaleString` of a process takes longer than a page of rows.
  const count = String(characters).replace(/\B(?=(\d{3})+$)/g, ',');
  return `\n… ${count} characters are left out …\n`;
}
