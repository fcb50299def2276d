import { existsSync } from 'node:fs';
import type { SqlJsStatic } from 'sql.js';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { Entry, Hash, StoredEntry } from '../record';
import type { Span } from '../spans';
import type { Query, Wipe } from '../store';
import { Checkpoints } from './checkpoints';
import { keepAside } from './files';
import { layoutOf, type Layout } from './format';
import { Intake } from './intake';
import { Journal } from './journal';
import { Patches, type PackedEntry } from './patches';
import type { Answer, Served } from './protocol';
import type { Records } from './records';
import { damagedLine, inspect, recover, type Recovery } from './recovery';
import { Saver } from './saver';
import { remove } from './scrub';
import type { Sealer } from './sealer';
import type { Outcome } from './table';
import { WordIndex } from './words/word-index';

interface EngineOptions {
  directory: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  sealer: Sealer;
  log: Log;
}

/** The store as it runs inside the worker. Only the writing of volumes goes on beside a request. */
export class Engine implements Served {
  readonly #layout: Layout;
  readonly #log: Log;
  readonly #records: Records;
  readonly #intake: Intake;
  readonly #journal: Journal;
  readonly #patches: Patches;
  readonly #words: WordIndex;
  readonly #saver: Saver;
  readonly #checkpoints: Checkpoints;
  /** Found on opening, and still there because this engine may not write. */
  readonly #unrepaired: string[] = [];

  private constructor({ directory, readOnly, sealer, log }: EngineOptions, recovery: Recovery) {
    const { records, databaseSize } = recovery;
    const layout = layoutOf(directory);
    this.#layout = layout;
    this.#log = log;
    this.#records = records;
    this.#journal = new Journal(layout.journal);
    this.#patches = new Patches(layout.patches, log);
    const patches = this.#patches;
    this.#words = new WordIndex({ folder: layout.words, records, patches, readOnly, log });
    this.#intake = new Intake(records, () => this.#didGrow());
    const parts = { layout, records, intake: this.#intake, journal: this.#journal };
    this.#saver = new Saver({ ...parts, sealer, log });
    this.#checkpoints = new Checkpoints(() => this.#saver.checkpoint(), databaseSize, log);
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
    return this.#records.lastTime;
  }

  /** The records with all that has been appended. */
  get #current(): Records {
    this.#intake.drain();
    return this.#records;
  }

  append(entries: Entry[]): Answer<'append'> | Promise<Answer<'append'>> {
    const isNew = entries.length > 0 && this.#intake.areSurelyNew(entries.map(({ hash }) => hash));
    const seqs = isNew ? this.#appendNew(entries) : this.#merge(entries);
    if (!this.#records.shelf.hasQuotaAt(this.#intake.lastSeq)) {
      return seqs;
    }
    return this.#checkpoints.hasten(() => this.#current.shelf.isSealingDue).then(() => seqs);
  }

  erase(wipes: Wipe[]): Promise<void> {
    this.#dropFolds();
    this.#saver.beginErasure();
    this.#words.forgetAll();
    this.#current.recent.transaction(() => wipes.forEach((wipe) => this.#current.erase(wipe)));
    return this.#checkpoints.force();
  }

  get(hashes: Hash[]): StoredEntry[] {
    return this.#current.get(hashes).map((entry) => this.#patches.unpack(entry));
  }

  query(query: Query): StoredEntry[] {
    return this.#current.query(query).map((entry) => this.#patches.unpack(entry));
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
    this.#intake.drain();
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
    await this.#checkpoints.flush();
    this.#intake.close();
    this.#words.close();
    this.#records.close();
  }

  #appendNew(entries: Entry[]): Answer<'append'> {
    const first = this.#intake.lastSeq + 1;
    const packed = entries.map((entry) => this.#patches.pack(entry));
    this.#checkpoints.journalGrew(this.#journal.append(packed));
    this.#intake.add(packed);
    return packed.map((_, index) => first + index);
  }

  /** Appends entries of which some may be held. */
  #merge(entries: Entry[]): Answer<'append'> {
    // Neither the journal nor a patch's file may get back what was erased.
    const gone = new Set(this.#current.withoutPatch(entries.map(({ hash }) => hash)));
    const packed = entries.map((entry) =>
      this.#patches.pack(gone.has(entry.hash) ? { ...entry, patch: null } : entry),
    );
    // The journal is written inside the transaction, so a failed write rolls the table back.
    const seqs = this.#records.recent.transaction(() => {
      let seq = this.#records.lastSeq;
      const outcomes = packed.map((entry) => this.#records.add(entry));
      const changes = packed.filter((_, index) => outcomes[index] !== 'known');
      if (outcomes.includes('adopted') || outcomes.includes('earlier')) {
        this.#dropFolds();
      }
      packed
        .filter((entry, index) => isRewritten(entry, outcomes[index]))
        .forEach((entry) => this.#words.forget(entry));
      if (changes.length > 0) {
        this.#checkpoints.journalGrew(this.#journal.append(changes));
      }
      return packed.map(({ hash }, index) => {
        if (outcomes[index] === 'adopted') {
          return this.#records.recent.seqOf(hash);
        }
        return outcomes[index] === 'new' ? ++seq : undefined;
      });
    });
    this.#intake.didPass(packed);
    this.#didGrow();
    return seqs;
  }

  /** Ahead of the change, so that no crash can leave the one without the other. */
  #dropFolds(): void {
    if (existsSync(this.#layout.folds)) {
      remove([this.#layout.folds]);
    }
  }

  #didGrow(): void {
    this.#words.recordsGrew();
    this.#sealIfFull();
  }

  #sealIfFull(): void {
    const { shelf } = this.#records;
    if (shelf.isFull) {
      void this.#checkpoints.hasten(() => shelf.isFull);
    }
  }

  #patchFaults(): string[] {
    try {
      return this.#records.patchesApart().flatMap((hash) => this.#patches.fault(hash) ?? []);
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
    const canAppend = journal.header && journal.isTerminated && !journal.torn;
    if (!canAppend || faults.length > 0 || databaseSize === 0 || this.#saver.isErasing) {
      await this.#checkpoints.force();
    } else if (journal.batches.length > 0) {
      this.#checkpoints.journalGrew(journal.size);
    }
  }
}

/** Whether the held entry has got another time or patch, and not just another mark. */
function isRewritten({ synced }: PackedEntry, outcome: Outcome | undefined): boolean {
  return outcome === 'earlier' || (outcome === 'adopted' && !synced);
}
