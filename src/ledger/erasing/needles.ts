/** What stands where words were erased. */
export const ERASED = '[erased]';

/** The characters from `from` up to `to`. */
interface Span {
  from: number;
  to: number;
}

/** A shorter piece of a secret turns up by chance, and gives little of it away. */
const SHORTEST_BESIDE_CUT = 6;
const SHORTEST_PIECE = 12;
const SHORTEST_WORD = 24;

/** How Quipu marks a text that it has cut short, in a title, an output or a primer's JSON. */
const CUT_FOLLOWS = /^(\n|\\n)?…/;
const CUT_ENDS = /…(\n|\\n)/g;

/** Texts to erase, in each of the spellings that Quipu's own copies give them. */
export class Needles {
  readonly #spellings: string[];

  constructor(texts: string[]) {
    const spellings = texts.flatMap((text) => {
      const plain = text.trim();
      return [plain, plain.replace(/\s+/g, ' '), escaped(plain), escaped(escaped(plain))];
    });
    this.#spellings = [...new Set(spellings)].filter(Boolean);
  }

  /**
   * Also finds each line of it by itself, since files and outputs hold lines apart, and each long
   * word, since a box of one line joins the lines that are pasted into it.
   */
  static ofSecret(text: string): Needles {
    const lines = text.split('\n').filter((line) => line.trim().length >= SHORTEST_PIECE);
    const words = text.split(/\s/).filter(({ length }) => length >= SHORTEST_WORD);
    return new Needles([text, ...lines, ...words]);
  }

  /** No match is longer. */
  get reach(): number {
    return this.#spellings.reduce((most, { length }) => Math.max(most, length), 0);
  }

  areIn(text: string): boolean {
    return this.#spellings.some((spelling) => !matches(text, spelling).next().done);
  }

  areInBytes(bytes: Buffer): boolean {
    return this.#spellings.some(
      (spelling) => bytes.includes(spelling) || bytes.includes(spelling, 0, 'utf16le'),
    );
  }

  strike(text: string): string {
    return this.strikeAcross([text]).join('');
  }

  /** For a text in pieces. `ERASED` goes into the piece in which a match begins. */
  strikeAcross(pieces: string[]): string[] {
    const whole = pieces.join('');
    const spans = joined(this.#spellings.flatMap((spelling) => [...matches(whole, spelling)]));
    let end = 0;
    return pieces.map(({ length }) => {
      const start = end;
      end += length;
      let [left, cursor] = ['', start];
      for (const { from, to } of spans.filter((span) => span.from < end && span.to > start)) {
        left += from < start ? '' : whole.slice(cursor, from) + ERASED;
        cursor = Math.min(to, end);
      }
      return left + whole.slice(cursor, end);
    });
  }
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** The spelling itself, and what is left of it on either side of a cut. */
function* matches(text: string, spelling: string): Generator<Span> {
  const head = spelling.slice(0, SHORTEST_BESIDE_CUT);
  for (let from = text.indexOf(head); from !== -1;) {
    let to = from + head.length;
    while (to - from < spelling.length && text[to] === spelling[to - from]) {
      to++;
    }
    const isMatch =
      to - from === spelling.length ||
      CUT_FOLLOWS.test(text.slice(to, to + 3)) ||
      (to === text.length && to - from >= SHORTEST_PIECE);
    if (isMatch) {
      yield { from, to };
    }
    from = text.indexOf(head, isMatch ? to : from + 1);
  }
  const tail = spelling.slice(-SHORTEST_BESIDE_CUT);
  for (const cut of text.includes('…') ? text.matchAll(CUT_ENDS) : []) {
    const from = cut.index + cut[0].length;
    const near = text.slice(from, from + spelling.length);
    const length = near.lastIndexOf(tail) + tail.length;
    if (near.includes(tail) && spelling.endsWith(near.slice(0, length))) {
      yield { from, to: from + length };
    }
  }
}

/** In order, with those that overlap as one. */
function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && span.from < last.to) {
      last.to = Math.max(last.to, span.to);
    } else {
      result.push(span);
    }
  }
  return result;
}
