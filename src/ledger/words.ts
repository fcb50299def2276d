const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const LAST_WORD = /[\p{L}\p{N}\p{M}]+$/u;
const NUMBER_AFTER_GAP = /[ #]{1,2}(\d+)/g;
const HEX = /^[0-9A-F]{6,}$/;
const LONGEST_LABEL = 12;

/**
 * Each run of letters and digits, without its case. If `patternFor(a)` matches `b`, then each word
 * of `a` is a part of some word of `b`.
 */
export function wordsIn(text: string): string[] {
  return withoutCase(text).match(WORD) ?? [];
}

/** The same for what is sought. Each but the last must end where it does, so a space follows it. */
export function soughtIn(given: string): string[] {
  const text = withoutCase(given);
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => {
    // A view cuts a long text short with an ellipsis, and a hash without one.
    const mayGoOn = index + word.length === text.length || text.includes('…') || HEX.test(word);
    return mayGoOn ? word : `${word} `;
  });
}

/** A number with the end of the word before it. Apart, both are too common in "issue #17". */
export interface Numbered {
  label: string;
  /** The two as one word, of which the same holds as of `wordsIn`. */
  word: string;
}

export function numberedIn(given: string): Numbered[] {
  const text = withoutCase(given);
  return [...text.matchAll(NUMBER_AFTER_GAP)].flatMap(({ 0: match, 1: digits = '', index }) => {
    const [label] = LAST_WORD.exec(text.slice(Math.max(0, index - LONGEST_LABEL), index)) ?? [];
    // At the end of what is sought, or where a view has cut it short, a number may go on.
    const next = text[index + match.length];
    const end = next === undefined || next === '…' ? '' : '#';
    return label === undefined ? [] : { label, word: `${label}#${digits}${end}` };
  });
}

/** Either step alone leaves letters apart that a regular expression takes for one, as σ and ς. */
function withoutCase(text: string): string {
  return text.normalize().toLowerCase().toUpperCase();
}
