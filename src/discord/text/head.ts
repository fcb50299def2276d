/** The first `length` UTF-16 units, or one fewer: half of a character is not valid text. */
export function headOf(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, '');
}
