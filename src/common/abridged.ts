/** Both ends of a text that is too long, since an output's last lines often matter most. */
export function abridged(text: string, limit: number): string {
  if (text.length <= limit) {
    return text;
  }
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}${gapOf(text.length - 2 * half)}${text.slice(-half)}`;
}

export function gapOf(characters: number): string {
  return `\n… ${characters.toLocaleString('en')} characters are left out …\n`;
}
