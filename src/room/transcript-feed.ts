import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { FoldEngine } from '../ledger/fold-engine';
import { frontierOf, hasMovedSince, markRewound } from '../ledger/folds/frontier';
import type { Row } from '../ledger/folds/rows';
import { rowsOf } from '../ledger/folds/transcript';
import type { Drafted } from '../ledger/ledger';
import { readPage, withJoins } from '../ledger/pages';
import { readFrontier } from '../ledger/read-frontier';
import { readLatest } from '../ledger/reader';
import type { Interaction } from '../ledger/record';
import { overtakenEndings } from '../ledger/turn-changes';
import type { Usage } from '../ledger/verbs';
import { endsRestingOn, withFlags } from './knowledge/flagging';
import type { RoomParts } from './parts';
import { Arrivals } from './peers/arrivals';
import { Previews } from './previews';
import { isFromAgent, isText, type TranscriptChange } from './views';

const FRAME_MS = 16;

type Sources = Pick<RoomParts, 'ledger' | 'knowledge' | 'liveText' | 'log'>;

/**
 * One watcher's view of a conversation. Rows come from the ledger, which fixes their order; text
 * that is not recorded yet is added to a row that the watcher already has.
 */
export class TranscriptFeed implements Disposable {
  readonly #scope: string;
  readonly #sources: Sources;
  readonly #listener: (changes: TranscriptChange[]) => void;
  readonly #engine: FoldEngine;
  readonly #subscriptions: Disposable[];
  readonly #previews = new Previews();
  readonly #arrivals = new Arrivals();
  /** How much of each reply and thought the watcher has been given. */
  readonly #sentLength = new Map<string, number>();
  readonly #changedRows = new Map<string, Row>();
  readonly #grownRows = new Set<string>();
  #frontier = frontierOf([]);
  #changedUsage: Usage | undefined;
  #lastSent = -Infinity;
  #frame: NodeJS.Timeout | undefined;
  #isDisposed = false;

  constructor(scope: string, sources: Sources, listener: (changes: TranscriptChange[]) => void) {
    this.#scope = scope;
    this.#sources = sources;
    this.#listener = listener;
    const onError = (error: unknown): void => {
      // The room may close under a read that nobody waits for any more.
      if (!this.#isDisposed) {
        sources.log.warn(`Cannot read the ledger: ${messageOf(error)}`);
      }
    };
    this.#engine = new FoldEngine(sources.ledger, {
      follows: (record) => record.channel === scope,
      refold: (artifacts) => this.#onRecords([...artifacts.values()]),
      reload: () => this.#reset(),
      onError,
    });
    this.#subscriptions = [
      sources.ledger.onDidImport((records) =>
        this.#arrivals.add(records.filter(({ channel }) => channel === scope)),
      ),
      sources.liveText.onDidGrow((id) => this.#onGrowth(id)),
      sources.knowledge.onDidChange((notes) => void this.#reflag(notes).catch(onError)),
    ];
  }

  start({ previews }: { previews: boolean }): Promise<void> {
    return this.#engine.load(async () => {
      await this.#reset();
      if (previews && !this.#isDisposed) {
        this.#subscriptions.push(this.#sources.ledger.onDidDraft((draft) => this.#onDraft(draft)));
      }
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#engine.dispose();
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    clearTimeout(this.#frame);
  }

  async #reset(): Promise<void> {
    const { store } = this.#sources.ledger;
    const [page, frontier, metered] = await Promise.all([
      readPage(store, this.#scope),
      readFrontier(store, this.#scope),
      readLatest(store, { channel: this.#scope, verbs: ['turn.metered'] }),
    ]);
    const flagged = await withFlags(this.#sources, this.#scope, page.rows);
    if (this.#sources.ledger.members.membership) {
      // After the page, so that it is no older than anything in that.
      const [newest] = await store.query({ channel: this.#scope, newestFirst: true, limit: 1 });
      this.#arrivals.reach(newest);
    }
    this.#frontier = frontier;
    this.#changedUsage = undefined;
    this.#changedRows.clear();
    this.#grownRows.clear();
    this.#sentLength.clear();
    const rows = flagged.map((row) => this.#whole(row));
    // After a rewind, the figures are those of a session that is over.
    const usage = metered && !hasMovedSince(frontier, metered) ? usageOf(metered) : undefined;
    if (!this.#isDisposed) {
      this.#listener([{ type: 'reset', ...page, rows, usage }]);
    }
  }

  async #onRecords(artifacts: Interaction[][]): Promise<void> {
    if (this.#arrivals.upset(artifacts.flat())) {
      return this.#reset();
    }
    // A rewind changes rows without number, of which the watcher may have any.
    if (artifacts.flat().some(({ verb }) => verb === 'frontier.rewind')) {
      await this.#reset();
    }
    const { store } = this.#sources.ledger;
    const endings = await overtakenEndings(store, artifacts.flat());
    const joined = await withJoins(store, this.#scope, [...artifacts.flatMap(rowsOf), ...endings]);
    const rows = await withFlags(this.#sources, this.#scope, joined);
    for (const row of markRewound(this.#frontier, rows)) {
      this.#changedRows.set(row.id, row);
      if (this.#previews.end(row.id)) {
        // It has moved to its true position, so added text alone would not do.
        this.#sentLength.delete(row.id);
        this.#grownRows.delete(row.id);
      }
    }
    const metered = artifacts.flat().filter((record) => !hasMovedSince(this.#frontier, record));
    this.#changedUsage = metered.map(usageOf).findLast(Boolean) ?? this.#changedUsage;
    // A member's records come in batches already, and even the shortest timer would hold them up.
    const isBatch = artifacts.some((records) => records.at(-1)?.synced);
    if (isBatch && !this.#isDisposed && !this.#frame && this.#delayMs() === 0) {
      this.#send();
    } else {
      this.#schedule();
    }
  }

  async #reflag(notes: string[]): Promise<void> {
    await this.#engine.refresh(await endsRestingOn(this.#sources.ledger, this.#scope, notes));
  }

  #onDraft(draft: Drafted): void {
    if (draft.channel === this.#scope && this.#previews.add(draft)) {
      this.#schedule();
    }
  }

  #onGrowth(id: string): void {
    if (this.#sentLength.has(id)) {
      this.#grownRows.add(id);
      this.#schedule();
    }
  }

  /** The first change after a pause goes out at once, and those that follow it a frame apart. */
  #schedule(): void {
    if (!this.#isDisposed) {
      this.#frame ??= setTimeout(() => this.#send(), this.#delayMs());
    }
  }

  #delayMs(): number {
    return Math.max(0, this.#lastSent + FRAME_MS - performance.now());
  }

  #send(): void {
    // Text goes first: it belongs to rows that were sent before any row that is new in this frame.
    const changes = [
      ...[...this.#grownRows].flatMap((id) => this.#addedText(id, '')),
      ...[...this.#changedRows.values(), ...this.#previews.takeChanged()].flatMap((row) =>
        this.#changesTo(row),
      ),
    ];
    if (this.#changedUsage) {
      changes.push({ type: 'usage', usage: this.#changedUsage });
    }
    this.#frame = undefined;
    this.#changedUsage = undefined;
    this.#grownRows.clear();
    this.#changedRows.clear();
    if (changes.length > 0) {
      // The owner's own message starts no stream, and must not make the reply wait a frame.
      this.#lastSent = changes.some(isFromAgent) ? performance.now() : this.#lastSent;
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

function usageOf(record: Interaction): Usage | undefined {
  if (record.verb !== 'turn.metered') {
    return undefined;
  }
  const { used, size, cost } = record.patch;
  return { used, size, cost };
}
