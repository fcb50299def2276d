import type { SqlJsStatic } from 'sql.js';
import { attempt } from '../../common/attempt';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { Hash, StoredEntry } from '../record';
import type { Span } from '../spans';
import type { Query, Wipe } from '../store';
import { append, type AppendingParts } from './appending';
import { Caches } from './caches';
import { Checkpoints } from './checkpoints';
import { keepAside } from './files';
import { layoutOf, type Layout } from './format';
import { Intake } from './intake';
import { Journal } from './journal';
import { Patches } from './patches';
import type { Answer, Served } from './protocol';
import type { Records } from './records';
import { damagedLine, inspect, recover, type Recovery } from './recovery';
import { Saver } from './saver';
import type { Sealer } from './sealer';
import { WordIndex } from './words/word-index';

interface EngineOptions {
  directory: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  /** Its bytes, if they have been read already. */
  database?: Buffer;
  sealer: Sealer;
  log: Log;
}

/** The store as it runs inside the worker. Only the writing of volumes goes on beside a request. */
export class Engine implements Served {
  readonly #layout: Layout;
  readonly #log: Log;
  readonly #parts: AppendingParts;
  readonly #words: WordIndex;
  readonly #saver: Saver;
  /** Found on opening, and still there because this engine may not write. */
  readonly #unrepaired: string[] = [];

  private constructor({ directory, readOnly, sealer, log }: EngineOptions, recovery: Recovery) {
    const { records, databaseSize } = recovery;
    const layout = layoutOf(directory);
    const journal = new Journal(layout.journal);
    const patches = new Patches(layout.patches, log);
    const intake = new Intake(records, () => this.#didGrow());
    const checkpoints = new Checkpoints(() => this.#saver.checkpoint(), databaseSize, log);
    this.#layout = layout;
    this.#log = log;
    this.#words = new WordIndex({ folder: layout.words, records, patches, readOnly, log });
    this.#saver = new Saver({ layout, records, intake, journal, sealer, log });
    const caches = new Caches(layout.folds, this.#words);
    this.#parts = { records, intake, journal, patches, checkpoints, caches };
  }

  static async open(sqlite: SqlJsStatic, options: EngineOptions): Promise<Engine> {
    const layout = layoutOf(options.directory);
    const recovery = recover(sqlite, layout, { ...options, folder: layout.volumes });
    const engine = new Engine(options, recovery);
    if (options.readOnly) {
      engine.#report(recovery);
    } else {
      await engine.#repair(recovery);
      engine.#sealIfFull();
    }
    recovery.records.shelf.volumes.forEach(({ files }) => files.mend());
    return engine;
  }

  get lastTime(): number {
    return this.#parts.records.lastTime;
  }

  /** The records with all that has been appended. */
  get #current(): Records {
    this.#parts.intake.drain();
    return this.#parts.records;
  }

  append(json: string): Answer<'append'> | Promise<Answer<'append'>> {
    const { records, intake, checkpoints } = this.#parts;
    const seqs = append(this.#parts, json);
    return records.shelf.hasQuotaAt(intake.lastSeq)
      ? checkpoints.hasten(() => this.#current.shelf.isSealingDue).then(() => seqs)
      : seqs;
  }

  erase(wipes: Wipe[]): Promise<void> {
    this.#parts.caches.willErase();
    this.#saver.beginErasure();
    this.#current.recent.transaction(() => wipes.forEach((wipe) => this.#current.erase(wipe)));
    return this.#parts.checkpoints.force();
  }

  get(hashes: Hash[]): StoredEntry[] {
    return this.#current.get(hashes).map((entry) => this.#parts.patches.unpack(entry));
  }

  query(query: Query): StoredEntry[] {
    return this.#current.query(query).map((entry) => this.#parts.patches.unpack(entry));
  }

  count(): number {
    return this.#current.lastSeq;
  }

  complete(prefix: string, limit: number): Hash[] {
    return this.#current.complete(prefix, limit);
  }

  latestTime(channels: string[], hashes: Hash[]): number {
    return this.#current.latestTime(channels, hashes);
  }

  locate(words: string[]): Span[] | undefined {
    this.#parts.intake.drain();
    return this.#words.locate(words);
  }

  check(): string[] {
    return [
      ...new Set([...this.#unrepaired, ...inspect(this.#layout)]),
      ...this.#current.recent
        .check()
        .map((fault) => `SQLite finds ${this.#layout.database} unsound: ${fault}.`),
      ...new Set([
        ...this.#current.shelf.volumes.flatMap(({ files }) => files.check()),
        ...this.#patchFaults(),
      ]),
    ];
  }

  async close(): Promise<void> {
    const { records, intake, checkpoints } = this.#parts;
    // Any sealing that this calls for then comes first. The checkpoint reports a failure.
    attempt(() => intake.drain());
    await checkpoints.flush();
    intake.close();
    this.#words.close();
    records.close();
  }

  #didGrow(): void {
    this.#words.recordsGrew();
    this.#sealIfFull();
  }

  #sealIfFull(): void {
    const { shelf } = this.#parts.records;
    if (shelf.isFull) {
      void this.#parts.checkpoints.hasten(() => shelf.isFull);
    }
  }

  #patchFaults(): string[] {
    try {
      return this.#parts.records
        .patchesApart()
        .flatMap((hash) => this.#parts.patches.fault(hash) ?? []);
    } catch (error) {
      return [messageOf(error)];
    }
  }

  #report({ journal, faults }: Recovery): void {
    this.#unrepaired.push(
      ...faults,
      ...journal.damagedLines.map((line) => damagedLine(this.#layout, line)),
    );
    this.#unrepaired.forEach((fault) => this.#log.warn(fault));
    if (journal.torn) {
      this.#log.warn(`${this.#layout.journal} ends in an unfinished write, which is left out.`);
    }
  }

  async #repair({ journal, faults, databaseSize }: Recovery): Promise<void> {
    // Going on would drop records that were acknowledged, which only the user may decide.
    const [line] = journal.damagedLines;
    if (line !== undefined) {
      throw new Error(damagedLine(this.#layout, line));
    }
    faults.forEach((fault) => this.#log.warn(fault));
    if (journal.torn) {
      const kept = keepAside(this.#layout.journal, 'torn', journal.torn);
      // A write that was cut short lacks its newline. A whole line may have been acknowledged.
      const fault = journal.isTerminated
        ? 'has a damaged last line, so the records that were saved last may be lost'
        : 'ended in an unfinished write, as after a crash';
      this.#log.warn(
        `${this.#layout.journal} ${fault}. ` +
          `All before it was recovered, and its ${journal.torn.length} bytes are kept in ${kept}.`,
      );
    }
    if (this.#saver.isErasing) {
      // They may have been made since from an erasure that only memory had.
      this.#parts.caches.willErase();
    }
    const canAppend = journal.header && journal.isTerminated && !journal.torn;
    if (!canAppend || faults.length > 0 || databaseSize === 0 || this.#saver.isErasing) {
      await this.#parts.checkpoints.force();
    } else if (journal.batches.length > 0) {
      this.#parts.checkpoints.journalGrew(journal.size);
    }
  }
}
