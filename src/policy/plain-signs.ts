/** What picomatch reads as a regular expression or a quote, while a program takes it as it is. */
const SIGNS = '()|+"';

/** A program's glob as picomatch must be given it. `more` are signs that this program lacks too. */
export function withPlainSigns(glob: string, more = ''): string {
  return glob.replace(/\\?./gs, (text) =>
    text.length === 1 && (SIGNS + more).includes(text) ? `\\${text}` : text,
  );
}
