const LONGEST_TEXT = 240;

/** The start of a sentence or a prompt, as one line. */
export function opening(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line;
}

/** A sentence that its age can follow. */
export function withoutStop(sentence: string): string {
  return sentence.replace(/[.:]$/, '');
}
