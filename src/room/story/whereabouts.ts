import type { Span } from '../../ledger/spans';
import type { Store } from '../../ledger/store';
import { numberedIn, soughtIn, wordsIn } from '../../ledger/words';

/** It may be a count that a view has made, as of an edit's lines. */
const SMALL_NUMBER = /^\d{1,3}$/;

/**
 * The spans of time outside which no view shows all of the texts, or undefined if they may be
 * anywhere. `added` has all the words that the view may add to those of a record.
 */
export async function whereabouts(
  store: Store,
  texts: string[],
  added: string,
): Promise<Span[] | undefined> {
  const own = wordsIn(added).join(' ');
  const words = texts
    .flatMap(soughtIn)
    .map((word) => ({ label: word.trimEnd(), word }))
    .filter(({ label }) => !SMALL_NUMBER.test(label));
  const telling = [...words, ...texts.flatMap(numberedIn)]
    .filter(({ label }) => !own.includes(label))
    .map(({ word }) => word);
  return telling.length > 0 ? store.locate?.([...new Set(telling)]) : undefined;
}
