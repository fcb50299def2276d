import { existsSync } from 'node:fs';
import type { SqlJsStatic } from 'sql.js';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { Entry, Hash, StoredEntry } from '../record';
import type { Query, Wipe } from '../store';
import { Checkpoints } from './checkpoints';
import { keepAside, replaceFile } from './files';
import { layoutOf, type Layout } from './format';
import { Journal } from './journal';
import { Patches } from './patches';
import type { Answer, SyncStore } from './protocol';
import type { Records } from './records';
import { damagedLine, inspect, recover, type Recovery } from './recovery';
import { remove, removeStrays } from './scrub';
import { writeSnapshots } from './snapshot';
import { removeUnlisted } from './volume-folder';

interface EngineOptions {
  directory: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  log: Log;
}

/** The store as it runs inside the worker, where one thing happens at a time. */
export class Engine implements SyncStore {
  readonly #layout: Layout;
  readonly #log: Log;
  readonly #records: Records;
  readonly #journal: Journal;
  readonly #patches: Patches;
  readonly #checkpoints: Checkpoints;
  /** Found on opening, and still there because this engine may not write. */
  readonly #unrepaired: string[] = [];

  constructor(sqlite: SqlJsStatic, { directory, ...options }: EngineOptions) {
    const { readOnly, log } = options;
    this.#layout = layoutOf(directory);
    this.#log = log;
    this.#journal = new Journal(this.#layout.journal);
    this.#patches = new Patches(this.#layout.patches, log);
    const recovery = recover(sqlite, this.#layout, { ...options, folder: this.#layout.volumes });
    this.#records = recovery.records;
    this.#checkpoints = new Checkpoints(() => this.#checkpoint(), recovery.databaseSize, log);
    if (readOnly) {
      this.#report(recovery);
    } else {
      this.#repair(recovery);
    }
    this.#records.shelf.volumes.forEach(({ files }) => files.mend());
  }

  append(entries: Entry[]): Answer<'append'> {
    // Neither the journal nor a patch's file may get back what was erased.
    const gone = new Set(this.#records.withoutPatch(entries.map(({ hash }) => hash)));
    const packed = entries.map((entry) =>
      this.#patches.pack(gone.has(entry.hash) ? { ...entry, patch: null } : entry),
    );
    // The journal is written inside the transaction, so a failed write rolls the table back.
    const seqs = this.#records.recent.transaction(() => {
      let seq = this.#records.lastSeq;
      const outcomes = packed.map((entry) => this.#records.add(entry));
      const changes = packed.filter((_, index) => outcomes[index] !== 'known');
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
    if (this.#records.shelf.isSealingDue) {
      this.#checkpoints.hasten();
    }
    return seqs;
  }

  erase(wipes: Wipe[]): void {
    replaceFile(this.#layout.erasing, '');
    this.#records.recent.transaction(() => wipes.forEach((wipe) => this.#records.erase(wipe)));
    this.#checkpoints.force();
  }

  get(hashes: Hash[]): StoredEntry[] {
    return this.#records.get(hashes).map((entry) => this.#patches.unpack(entry));
  }

  query(query: Query): StoredEntry[] {
    return this.#records.query(query).map((entry) => this.#patches.unpack(entry));
  }

  count(): number {
    return this.#records.lastSeq;
  }

  complete(prefix: string, limit: number): Hash[] {
    return this.#records.complete(prefix, limit);
  }

  latestTime(channels: string[], hashes: Hash[]): number {
    return this.#records.latestTime(channels, hashes);
  }

  check(): string[] {
    return [
      ...new Set([...this.#unrepaired, ...inspect(this.#layout)]),
      ...this.#records.recent
        .check()
        .map((fault) => `SQLite finds ${this.#layout.database} unsound: ${fault}.`),
      ...new Set([
        ...this.#records.shelf.volumes.flatMap(({ files }) => files.check()),
        ...this.#patchFaults(),
      ]),
    ];
  }

  close(): void {
    this.#checkpoints.flush();
    this.#records.close();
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

  #repair({ journal, faults, databaseSize }: Recovery): void {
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
    if (!canAppend || faults.length > 0 || databaseSize === 0 || this.#isErasing()) {
      this.#checkpoint();
    } else if (journal.batches.length > 0) {
      this.#checkpoints.journalGrew(journal.size);
    }
  }

  /** The journal goes last: until then it still holds all that either copy may lack. */
  #checkpoint(): number {
    const isErasing = this.#isErasing();
    const { recent, shelf } = this.#records;
    shelf.settle();
    if (isErasing) {
      recent.vacuum();
    }
    const bytes = recent.export();
    writeSnapshots([this.#layout.database, this.#layout.spare], bytes, this.#log);
    this.#journal.restart({ format: recent.sql.format, follows: this.#records.lastSeq });
    this.#removeUnlisted(isErasing);
    if (isErasing) {
      removeStrays(this.#layout, this.#records.patchesApart());
      remove([this.#layout.erasing]);
    }
    return bytes.length;
  }

  /** Only an erasure depends on it. Otherwise the next checkpoint tries again. */
  #removeUnlisted(isErasing: boolean): void {
    try {
      removeUnlisted(this.#layout.volumes, this.#records.shelf.listings, isErasing);
    } catch (error) {
      if (isErasing) {
        throw error;
      }
      this.#log.warn(messageOf(error));
    }
  }

  /** After a crash or a full disk, whichever checkpoint comes next finishes an erasure. */
  #isErasing(): boolean {
    return existsSync(this.#layout.erasing);
  }
}
