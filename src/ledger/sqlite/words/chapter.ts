import { crc32 } from 'node:zlib';
import type { Hash } from '../../record';
import type { Span } from '../../spans';
import type { Passage } from './passage';

/** One bit of a number each. */
export const PASSAGES_PER_CHAPTER = 32;

/** Raise it when a passage gets other words or spans. A file of another version is made anew. */
const VERSION = 2;
const CHECKSUM_DIGITS = 8;
const RADIX = 36;

interface Header {
  version: number;
  /** Of the last record that it covers, by which a file of another history is told. */
  lastHash: Hash;
  /** For each passage. */
  spans: Span[][];
  /** The passages that may hold any word. */
  unknown: number;
}

/**
 * The words of some passages, as their file has them: a CRC-32, the header as a line of JSON, then
 * a line for each word with the passages that hold it. Its bytes are searched without parsing them.
 */
export class Chapter {
  private constructor(
    readonly bytes: Buffer,
    readonly header: Header,
    readonly lines: Buffer,
  ) {}

  /** Undefined for a file that is damaged or of another version. */
  static read(bytes: Buffer): Chapter | undefined {
    const body = bytes.subarray(CHECKSUM_DIGITS);
    const end = body.indexOf('\n');
    if (end === -1 || bytes.toString('latin1', 0, CHECKSUM_DIGITS) !== checksumOf(body)) {
      return undefined;
    }
    const header = JSON.parse(body.toString('utf8', 0, end)) as Header;
    return header.version === VERSION
      ? new Chapter(bytes, header, body.subarray(end + 1))
      : undefined;
  }

  static of(content: Omit<Header, 'version'>, passagesByWord: Map<string, number>): Chapter {
    const header = { version: VERSION, ...content };
    const texts = [...passagesByWord].map(([word, bits]) => `${word} ${bits.toString(RADIX)}\n`);
    const lines = Buffer.from(texts.join(''));
    const body = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), lines]);
    return new Chapter(Buffer.concat([Buffer.from(checksumOf(body)), body]), header, lines);
  }

  get passages(): number {
    return this.header.spans.length;
  }

  /** Of the passages in which each of the words is a part of one of theirs, or with a space its end. */
  spansWith(words: string[]): Span[] {
    const { spans, unknown } = this.header;
    const all = (2 ** spans.length - 1) | 0;
    const found = words.reduce((among, word) => this.#passagesWith(word, among), all) | unknown;
    return spans.filter((_, index) => found & (1 << index)).flat();
  }

  #passagesWith(word: string, among: number): number {
    const { lines } = this;
    let found = 0;
    for (let at = lines.indexOf(word); at !== -1 && found !== among;) {
      const [space, end] = [lines.indexOf(' ', at), lines.indexOf('\n', at)];
      // Otherwise it is a part of the number.
      if (space !== -1 && space < end) {
        found |= Number.parseInt(lines.toString('latin1', space + 1, end), RADIX) & among;
      }
      at = lines.indexOf(word, end);
    }
    return found;
  }
}

/** A chapter that passages are added to. */
export class Draft {
  readonly #passagesByWord = new Map<string, number>();
  readonly #header: Omit<Header, 'version'>;

  constructor(start?: Chapter) {
    const { lastHash = '', spans = [], unknown = 0 } = start?.header ?? {};
    this.#header = { lastHash, spans: [...spans], unknown };
    for (const line of start?.lines.toString().split('\n').slice(0, -1) ?? []) {
      const [word = '', bits = ''] = line.split(' ');
      this.#passagesByWord.set(word, Number.parseInt(bits, RADIX));
    }
  }

  get passages(): number {
    return this.#header.spans.length;
  }

  add({ words, spans }: Passage, lastHash: Hash): void {
    const bit = 1 << this.passages;
    words?.forEach((word) =>
      this.#passagesByWord.set(word, (this.#passagesByWord.get(word) ?? 0) | bit),
    );
    this.#header.unknown |= words ? 0 : bit;
    this.#header.spans.push(spans);
    this.#header.lastHash = lastHash;
  }

  toChapter(): Chapter {
    return Chapter.of({ ...this.#header, spans: [...this.#header.spans] }, this.#passagesByWord);
  }
}

function checksumOf(body: Buffer): string {
  return crc32(body).toString(16).padStart(CHECKSUM_DIGITS, '0');
}
