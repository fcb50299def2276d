import { messageOf } from '../../../common/errors';
import type { Log } from '../../../common/log';
import { chapterOf, type Chapters } from './chapters';

/** Leaves the processor to whatever has just been appended. */
const DELAY_MS = 1000;
/** The longest that indexing keeps a request waiting, but for one passage. */
const SLICE_MS = 8;
const CLOSING_MS = 250;

/** Completes chapters, a little at a time. */
export class Indexer {
  /** The chapters that may lack passages. */
  readonly #wanted = new Set<number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly chapters: Chapters,
    private readonly log: Log,
  ) {}

  want(firstSeq: number, lastSeq: number): void {
    for (let number = chapterOf(firstSeq); number <= chapterOf(lastSeq); number++) {
      this.#wanted.add(number);
    }
    this.#schedule(DELAY_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#attempt(() => {
      this.#work(CLOSING_MS);
      this.chapters.save();
    });
  }

  #schedule(delayMs: number): void {
    if (this.#wanted.size > 0) {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.#attempt(() => this.#work(SLICE_MS));
        this.#schedule(0);
      }, delayMs);
    }
  }

  #work(ms: number): void {
    const deadline = performance.now() + ms;
    let [number] = this.#wanted;
    while (number !== undefined && performance.now() < deadline) {
      if (!this.chapters.extend(number)) {
        this.#wanted.delete(number);
        [number] = this.#wanted;
      }
    }
  }

  /** Without the index a search is slow, and nothing worse. What fails here fails aloud elsewhere. */
  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#wanted.clear();
      this.log.trace(`The index of words is incomplete. ${messageOf(error)}`);
    }
  }
}
