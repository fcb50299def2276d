import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';

const IDLE_MS = 5000;
/** Longer than the pause between two batches of a catch-up or an import. */
const LULL_MS = 1000;
const MIN_JOURNAL_BYTES = 4 * 1024 * 1024;
/** A checkpoint costs as much as the database is large, so a large one waits for more. */
const SHARE_FOR_A_LULL = 1 / 8;
const SHARE_FOR_AT_ONCE = 1;

/** Decides when the journal moves into the database: when idle, when it is large, and on close. */
export class Checkpoints {
  readonly #runs = new Serial();
  readonly #write: () => Promise<number>;
  readonly #log: Log;
  #databaseSize: number;
  #journalSize = 0;
  /** The size of the journal when a checkpoint last failed, so that not every append tries again. */
  #failedAt = 0;
  #timer: { timeout: NodeJS.Timeout; ms: number } | undefined;

  /** `write` makes a checkpoint, and answers with the size of the database. */
  constructor(write: () => Promise<number>, databaseSize: number, log: Log) {
    this.#write = write;
    this.#databaseSize = databaseSize;
    this.#log = log;
  }

  journalGrew(size: number): void {
    const wasDue = this.#exceeds(SHARE_FOR_AT_ONCE);
    this.#journalSize = size;
    if (!wasDue) {
      this.#flushIn(this.#delayMs());
    }
  }

  /** Makes a checkpoint if there is anything to move. A failure loses nothing, so it only warns. */
  flush(): Promise<void> {
    this.#stopTimer();
    return this.#attempt(() => this.#journalSize > 0);
  }

  /** The same if it is still due when its turn comes, unless one has failed and little has come since. */
  hasten(isDue: () => boolean): Promise<void> {
    return this.#attempt(() => (this.#failedAt === 0 || this.#exceeds(0)) && isDue());
  }

  /** Makes a checkpoint whatever the journal holds, and rejects if that fails. */
  force(): Promise<void> {
    return this.#runs.run(() => this.#make());
  }

  #attempt(isDue: () => boolean): Promise<void> {
    return this.#runs.run(async () => {
      try {
        if (isDue()) {
          await this.#make();
        }
      } catch (error) {
        this.#log.warn(`${messageOf(error)} The records are safe in the journal meanwhile.`);
        this.#failedAt = this.#journalSize;
      }
    });
  }

  async #make(): Promise<void> {
    this.#databaseSize = await this.#write();
    this.#journalSize = 0;
    this.#failedAt = 0;
    this.#stopTimer();
  }

  /** An append waits for this, and a new timer takes far longer than one that is set back. */
  #flushIn(ms: number): void {
    if (this.#timer?.ms === ms) {
      this.#timer.timeout.refresh();
    } else {
      this.#stopTimer();
      this.#timer = { timeout: setTimeout(() => void this.flush(), ms), ms };
    }
  }

  #stopTimer(): void {
    clearTimeout(this.#timer?.timeout);
    this.#timer = undefined;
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
