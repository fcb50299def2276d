import { attempt } from '../../common/attempt';
import type { Hash } from '../record';
import type { PackedEntry } from './patches';
import type { Records } from './records';

const DELAY_MS = 20;
/** As many as make a small integer, which a set holds without an object for each. */
const PREFIX_DIGITS = 7;

/**
 * New entries between the journal and the table. The journal is what makes them durable, and SQLite
 * takes as long as a fast disk does, so an append is answered first and they go in together later.
 */
export class Intake {
  readonly #records: Records;
  readonly #onDidGrow: () => void;
  #waiting: PackedEntry[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** Of every hash that is waiting or in the recent table. Read after the first append. */
  #prefixes: Set<number> | undefined;
  /** `lastSealed` when they were read. Those of sealed entries would pile up. */
  #sealedThen = -1;
  #lastSeq: number;

  constructor(records: Records, onDidGrow: () => void) {
    this.#records = records;
    this.#onDidGrow = onDidGrow;
    this.#lastSeq = records.lastSeq;
  }

  /** With those that are waiting. */
  get lastSeq(): number {
    return this.#lastSeq;
  }

  /** True only if each hash is there once and held nowhere. It asks SQLite nothing, so it may miss. */
  areSurelyNew(hashes: Hash[]): boolean {
    const prefixes = this.#prefixes;
    return (
      prefixes !== undefined &&
      new Set(hashes).size === hashes.length &&
      !hashes.some((hash) => prefixes.has(prefixOf(hash)) || this.#records.shelf.mayHave(hash))
    );
  }

  /** For entries that are surely new, and in the journal. */
  add(entries: PackedEntry[]): void {
    entries.forEach((entry) => this.#waiting.push(entry));
    this.#note(entries, this.#lastSeq + entries.length);
  }

  /** For entries that have gone straight to the table. */
  didPass(entries: PackedEntry[]): void {
    this.#note(entries, this.#records.lastSeq);
    this.#onDidGrow();
  }

  /** Call it before the table is read, changed or saved. If it fails they go on waiting. */
  drain(): void {
    if (this.#waiting.length > 0) {
      this.#records.addNew(this.#waiting);
      this.#waiting = [];
      this.#onDidGrow();
    }
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #note(entries: PackedEntry[], lastSeq: number): void {
    entries.forEach(({ hash }) => this.#prefixes?.add(prefixOf(hash)));
    this.#lastSeq = lastSeq;
    // The next request meets a failure again, and reports it.
    this.#timer ??= setTimeout(() => attempt(() => this.#catchUp()), DELAY_MS);
  }

  #catchUp(): void {
    this.#timer = undefined;
    this.drain();
    const { recent, shelf } = this.#records;
    if (this.#sealedThen !== shelf.lastSealed) {
      this.#prefixes = new Set(recent.hashStarts(PREFIX_DIGITS).map(prefixOf));
      this.#sealedThen = shelf.lastSealed;
    }
  }
}

function prefixOf(hash: string): number {
  return Number.parseInt(hash.slice(0, PREFIX_DIGITS), 16);
}
