import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';

const IDLE_MS = 5000;
/** Longer than the pause between two batches of a catch-up or an import. */
const LULL_MS = 1000;
const MIN_JOURNAL_BYTES = 4 * 1024 * 1024;
/** A checkpoint costs as much as the database is large, so a large one waits for more. */
const SHARE_FOR_A_LULL = 1 / 8;
const SHARE_FOR_AT_ONCE = 1;

/** Decides when the journal moves into the database: when idle, when it is large, and on close. */
export class Checkpoints {
  readonly #write: () => number;
  readonly #log: Log;
  #databaseSize: number;
  #journalSize = 0;
  /** The size of the journal when a checkpoint last failed, so that not every append tries again. */
  #failedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `write` makes a checkpoint, and answers with the size of the database. */
  constructor(write: () => number, databaseSize: number, log: Log) {
    this.#write = write;
    this.#databaseSize = databaseSize;
    this.#log = log;
  }

  journalGrew(size: number): void {
    const wasDue = this.#exceeds(SHARE_FOR_AT_ONCE);
    this.#journalSize = size;
    if (!wasDue) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.flush(), this.#delayMs());
    }
  }

  /** Makes a checkpoint if there is anything to move. A failure loses nothing, so it only warns. */
  flush(): void {
    clearTimeout(this.#timer);
    if (this.#journalSize === 0) {
      return;
    }
    try {
      this.force();
    } catch (error) {
      this.#log.warn(`${messageOf(error)} The records are safe in the journal meanwhile.`);
      this.#failedAt = this.#journalSize;
    }
  }

  /** Makes a checkpoint at once, unless one has failed and little has come since. */
  hasten(): void {
    if (this.#failedAt === 0 || this.#exceeds(0)) {
      this.flush();
    }
  }

  /** Makes a checkpoint whatever the journal holds, and throws if that fails. */
  force(): void {
    this.#databaseSize = this.#write();
    this.#journalSize = 0;
    this.#failedAt = 0;
    clearTimeout(this.#timer);
  }

  #delayMs(): number {
    if (this.#exceeds(SHARE_FOR_AT_ONCE)) {
      return 0;
    }
    return this.#exceeds(SHARE_FOR_A_LULL) ? LULL_MS : IDLE_MS;
  }

  #exceeds(shareOfDatabase: number): boolean {
    const limit = Math.max(MIN_JOURNAL_BYTES, this.#databaseSize * shareOfDatabase);
    return this.#journalSize - this.#failedAt >= limit;
  }
}
