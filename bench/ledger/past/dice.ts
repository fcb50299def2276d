import { seededRandom } from '../../../test/ledger/support/entries';

const WORDS = (
  'the a of to in is it that for with this not and when then but so each every only before after ' +
  'test file function value error request response cache user order invoice payment session token ' +
  'queue worker build release config schema index query route handler client server timeout retry ' +
  'check change fix add remove rename read write parse format validate return throw await import ' +
  'fails passes works breaks needs keeps takes gives empty missing wrong slow stale first last'
).split(' ');

/** Chance, and text made of it. One seed always gives the same. */
export class Dice {
  readonly #next = seededRandom(1);

  /** From 0, and less than `bound`. */
  below(bound: number): number {
    return Math.floor(this.#next() * bound);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  /** At least 1 and mostly small, with a long tail. */
  around(mean: number): number {
    return 1 + Math.floor(-Math.log(1 - this.#next()) * (mean - 0.5));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** A tenth of the items, those at the start, get almost half of the picks. */
  favourite<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.#next() ** 3 * items.length)] as Item;
  }

  id(): string {
    const half = (): string => (2 ** 32 + this.below(2 ** 32)).toString(16).slice(1);
    return half() + half();
  }

  word(): string {
    return this.pick(WORDS);
  }

  prose(words: number): string {
    return `${Array.from({ length: words }, () => this.word()).join(' ')}. `;
  }

  lineOfCode(): string {
    return `  const ${this.word()}${this.below(1000)} = ${this.word()}(${this.word()});\n`;
  }
}
