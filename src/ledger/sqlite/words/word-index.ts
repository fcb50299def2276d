import type { Log } from '../../../common/log';
import { joinSpans, type Span } from '../../spans';
import type { PackedEntry, Patches } from '../patches';
import type { Records } from '../records';
import { PASSAGES_PER_CHAPTER } from './chapter';
import { chapterOf, Chapters, endOf, RECORDS_PER_PASSAGE } from './chapters';
import { Indexer } from './indexer';
import { isJoined, readPassage } from './passage';

/** A search reads so many passages that the index lacks. With more, it waits for none of them. */
const MOST_UNINDEXED = 8;

interface WordIndexParts {
  folder: string;
  records: Records;
  patches: Patches;
  readOnly: boolean;
  log: Log;
}

/**
 * Says when a word may have been used. It is a cache: the writer builds it between requests, and
 * builds again what a search finds missing or damaged. Until then it answers that it does not know.
 */
export class WordIndex {
  readonly #chapters: Chapters;
  /** A reader has none. */
  readonly #indexer: Indexer | undefined;
  #lastSeq: number;
  /** The last search's answer from each whole chapter, since it asks again for each page. */
  #known = { words: '', spans: new Map<number, Span[]>() };

  constructor(private readonly parts: WordIndexParts) {
    this.#chapters = new Chapters(parts.folder, parts.records, parts.patches);
    this.#indexer = parts.readOnly ? undefined : new Indexer(this.#chapters, parts.log);
    this.#lastSeq = parts.records.lastSeq;
  }

  locate(words: string[]): Span[] | undefined {
    const { records, patches } = this.parts;
    if (this.#known.words !== words.join()) {
      this.#known = { words: words.join(), spans: new Map() };
    }
    const spans: Span[][] = [];
    /** The first `seq` of each passage that the index lacks. */
    const lacking: number[] = [];
    for (let number = chapterOf(records.lastSeq); number >= 0; number--) {
      const { found, passages } = this.#search(number, words);
      const last = Math.min(endOf(number, PASSAGES_PER_CHAPTER), records.lastSeq);
      spans.push(found);
      for (let seq = endOf(number, passages) + 1; seq <= last; seq += RECORDS_PER_PASSAGE) {
        lacking.push(seq);
      }
      if (lacking.length > MOST_UNINDEXED) {
        this.#indexer?.want(1, records.lastSeq);
        return undefined;
      }
    }
    const rest = lacking
      .map((first) => readPassage(records, patches, first, first + RECORDS_PER_PASSAGE - 1))
      .filter(({ words: held }) => !held || holdsAll(`${[...held].join(' ')} `, words));
    return joinSpans([...spans.flat(), ...rest.flatMap((passage) => passage.spans)]);
  }

  recordsGrew(): void {
    const [before, now] = [this.#lastSeq, this.parts.records.lastSeq];
    this.#lastSeq = now;
    if (Math.floor(now / RECORDS_PER_PASSAGE) > Math.floor(before / RECORDS_PER_PASSAGE)) {
      this.#indexer?.want(before + 1, now);
    }
  }

  /** Call it before a change to the time or patch of a held entry is on disk. */
  forget({ hash, verb, target }: PackedEntry): void {
    const { records } = this.parts;
    const touched = isJoined(verb)
      ? records.query({ artifacts: [target.artifact], limit: records.lastSeq })
      : records.get([hash]);
    this.#known.spans.clear();
    this.#chapters.remove([...new Set(touched.map(({ seq }) => chapterOf(seq)))]);
    touched.forEach(({ seq }) => this.#indexer?.want(seq, seq));
  }

  /** For an erasure. Nothing can tell for sure what a damaged or outdated file holds. */
  forgetAll(): void {
    this.#known.spans.clear();
    this.#chapters.removeAll();
    this.#indexer?.want(1, this.parts.records.lastSeq);
  }

  close(): void {
    this.#indexer?.close();
  }

  #search(number: number, words: string[]): { found: Span[]; passages: number } {
    const known = this.#known.spans.get(number);
    if (known) {
      return { found: known, passages: PASSAGES_PER_CHAPTER };
    }
    const chapter = this.#chapters.get(number);
    const found = chapter?.spansWith(words) ?? [];
    if (chapter?.passages === PASSAGES_PER_CHAPTER) {
      this.#known.spans.set(number, found);
    }
    return { found, passages: chapter?.passages ?? 0 };
  }
}

function holdsAll(text: string, words: string[]): boolean {
  return words.every((word) => text.includes(word));
}
