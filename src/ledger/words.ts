const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/**
 * Each run of letters and digits, without its case. If `patternFor(a)` matches `b`, then each word
 * of `a` is a part of some word of `b`.
 */
export function wordsIn(text: string): string[] {
  // Either step alone leaves letters apart that a regular expression takes for one, as σ and ς.
  return text.normalize().toLowerCase().toUpperCase().match(WORD) ?? [];
}
