import type { Word } from './command';

export interface Option {
  /** With its dashes. */
  name: string;
  value?: Word;
}

/** How an option takes a value: not, always, or only when it is attached. */
type Arity = '' | '=' | '?';

/** The arguments of a command, sorted in the way of `getopt_long`. */
export class Arguments {
  readonly options: Option[] = [];
  readonly operands: Word[] = [];
  /** How many operands came before a `--`, if there was one. */
  beforeDashes: number | undefined;
  /** Every option is among the known ones, and no word could turn out to be another. */
  areKnown: boolean;
  readonly #arities = new Map<string, Arity>();

  /**
   * `known` lists options between spaces. `-abc` is three flags, `-n=` and `--lines=` take a value,
   * and `-U?` takes one only if it is attached, as any long flag may. `-#` accepts `-20`.
   */
  constructor(words: Word[], known: string, { stopsAtOperand = false } = {}) {
    for (const [, name = '', arity] of known.matchAll(/(-[^\s=?]+)([=?]?)/g)) {
      const names = name.startsWith('--')
        ? [name]
        : Array.from(name.slice(1), (each) => `-${each}`);
      names.forEach((each) => this.#arities.set(each, arity as Arity));
    }
    const rest = words.toReversed();
    this.areKnown = true;
    for (let word = rest.pop(); word; word = rest.pop()) {
      const isOver =
        this.beforeDashes !== undefined || (stopsAtOperand && this.operands.length > 0);
      this.areKnown &&= isOver || !word.isUnknown;
      if (isOver || !/^-./s.test(word.text)) {
        this.operands.push(word);
      } else if (word.text === '--') {
        this.beforeDashes = this.operands.length;
      } else if (word.text.startsWith('--')) {
        this.#readLong(word, rest);
      } else {
        this.#readShort(word, rest);
      }
    }
    this.areKnown &&= !this.options.some(({ value }) => value?.isUnknown);
  }

  has(...names: string[]): boolean {
    return this.options.some(({ name }) => names.includes(name));
  }

  values(...names: string[]): Word[] {
    return this.options.flatMap(({ name, value }) => (value && names.includes(name) ? value : []));
  }

  #readLong(word: Word, rest: Word[]): void {
    const [given = '', attached] = word.text.split(/=(.*)/s);
    this.areKnown &&= this.#arities.has(given);
    // GNU programs accept `--recur`. It is not vouched for, but it still has its effect.
    const name = this.#arities.has(given)
      ? given
      : ([...this.#arities.keys()].find((each) => each.startsWith(given)) ?? given);
    const takesNext = attached === undefined && this.#arities.get(given) === '=';
    const value = attached === undefined ? undefined : { ...word, text: attached };
    this.options.push({ name, value: takesNext ? rest.pop() : value });
  }

  #readShort(word: Word, rest: Word[]): void {
    for (let at = 1; at < word.text.length; at++) {
      const name = `-${word.text.charAt(at)}`;
      const arity = this.#arities.get(name) ?? this.#arities.get(name.replace(/\d/, '#'));
      this.areKnown &&= arity !== undefined;
      if (arity) {
        const text = word.text.slice(at + 1);
        const next = text === '' && arity === '=' ? rest.pop() : undefined;
        this.options.push({ name, value: text === '' ? next : { ...word, text } });
        return;
      }
      this.options.push({ name });
    }
  }
}
