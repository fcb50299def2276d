import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { FoldEngine } from '../ledger/fold-engine';
import type { Row, TextRow } from '../ledger/folds/rows';
import { rowsOf } from '../ledger/folds/transcript';
import { readPage } from '../ledger/pages';
import type { RoomParts } from './parts';
import type { TranscriptChange } from './views';

const FRAME_MS = 16;

type Sources = Pick<RoomParts, 'ledger' | 'liveText' | 'log'>;

/**
 * One watcher's view of a conversation. Rows come from the ledger, which fixes their order; text
 * that is not recorded yet is added to a row that the watcher already has.
 */
export class TranscriptFeed implements Disposable {
  readonly #scope: string;
  readonly #sources: Sources;
  readonly #listener: (changes: TranscriptChange[]) => void;
  readonly #engine: FoldEngine;
  readonly #growth: Disposable;
  /** How much of each reply and thought the watcher has been given. */
  readonly #sentLength = new Map<string, number>();
  readonly #changedRows = new Map<string, Row>();
  readonly #grownRows = new Set<string>();
  #frame: NodeJS.Timeout | undefined;
  #isDisposed = false;

  constructor(scope: string, sources: Sources, listener: (changes: TranscriptChange[]) => void) {
    this.#scope = scope;
    this.#sources = sources;
    this.#listener = listener;
    this.#engine = new FoldEngine(sources.ledger, {
      follows: (record) => record.channel === scope,
      refold: (artifacts) => this.#onRows([...artifacts.values()].flatMap(rowsOf)),
      onError: (error) => sources.log.warn(`Cannot read the ledger: ${messageOf(error)}`),
    });
    this.#growth = sources.liveText.onDidGrow((id) => this.#onGrowth(id));
  }

  start(): Promise<void> {
    return this.#engine.load(async () => {
      const { rows, hasEarlier } = await readPage(this.#sources.ledger.store, this.#scope);
      this.#listener([{ type: 'reset', rows: rows.map((row) => this.#whole(row)), hasEarlier }]);
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#engine.dispose();
    this.#growth.dispose();
    clearTimeout(this.#frame);
  }

  #onRows(rows: Row[]): void {
    rows.forEach((row) => this.#changedRows.set(row.id, row));
    this.#schedule();
  }

  #onGrowth(id: string): void {
    if (this.#sentLength.has(id)) {
      this.#grownRows.add(id);
      this.#schedule();
    }
  }

  #schedule(): void {
    if (!this.#isDisposed) {
      this.#frame ??= setTimeout(() => this.#send(), FRAME_MS);
    }
  }

  #send(): void {
    // Text goes first: it belongs to rows that were sent before any row that is new in this frame.
    const changes = [
      ...[...this.#grownRows].flatMap((id) => this.#addedText(id, '')),
      ...[...this.#changedRows.values()].flatMap((row) => this.#changesTo(row)),
    ];
    this.#frame = undefined;
    this.#grownRows.clear();
    this.#changedRows.clear();
    if (changes.length > 0) {
      this.#listener(changes);
    }
  }

  #changesTo(row: Row): TranscriptChange[] {
    return isText(row) && this.#sentLength.has(row.id)
      ? this.#addedText(row.id, row.text)
      : [{ type: 'row', row: this.#whole(row) }];
  }

  #addedText(id: string, recorded: string): TranscriptChange[] {
    const sent = this.#sentLength.get(id) ?? 0;
    const text = (this.#sources.liveText.get(id) ?? recorded).slice(sent);
    this.#sentLength.set(id, sent + text.length);
    return text ? [{ type: 'text', id, text }] : [];
  }

  #whole(row: Row): Row {
    if (!isText(row)) {
      return row;
    }
    const text = this.#sources.liveText.get(row.id) ?? row.text;
    this.#sentLength.set(row.id, text.length);
    return { ...row, text };
  }
}

function isText(row: Row): row is TextRow {
  return row.kind === 'reply' || row.kind === 'thought';
}
