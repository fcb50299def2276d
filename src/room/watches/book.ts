import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import { FoldEngine } from '../../ledger/fold-engine';
import { homeOf } from '../../ledger/folds/actor';
import { compare } from '../../ledger/folds/order';
import { openWatchOf, type Watch } from '../../ledger/folds/watch';
import type { Ledger } from '../../ledger/ledger';
import { readFrontier } from '../../ledger/read-frontier';
import type { Interaction } from '../../ledger/record';
import { WATCH_PATCHES } from '../../ledger/watch-patches';

/** The folds of this home's watches that are not closed. */
export class WatchBook implements Disposable {
  readonly #open = new Map<string, Watch>();
  readonly #changed = new Emitter<void>();
  readonly #rewinds = new Serial();
  readonly #engine: FoldEngine;
  readonly #subscription: Disposable;
  #unfoldedRewinds = 0;

  constructor(
    private readonly ledger: Ledger,
    log: Log,
  ) {
    const onError = (error: unknown): void =>
      log.warn(`Cannot read the watches: ${messageOf(error)}`);
    this.#engine = new FoldEngine(ledger, {
      follows: ({ verb }) => Object.hasOwn(WATCH_PATCHES, verb),
      refold: (artifacts) => this.#refold(artifacts),
      onError,
    });
    this.#subscription = ledger.onDidAppend((records) => {
      if (records.some((each) => each.verb === 'frontier.rewind' && each.patch.movesConversation)) {
        this.#followRewind().catch(onError);
      }
    });
  }

  /** Oldest first. */
  get all(): Watch[] {
    return [...this.#open.values()].sort((a, b) => compare(a.armed, b.armed));
  }

  /** While this holds, a fire that seems to wait may have been rewound. */
  get lacksRewind(): boolean {
    return this.#unfoldedRewinds > 0;
  }

  has(id: string): boolean {
    return this.#open.has(id);
  }

  /** `artifacts` are those of the watches that are not closed. */
  load(artifacts: string[]): Promise<void> {
    return this.#engine.refreshArtifacts(artifacts);
  }

  /** Resolves when every record that is on disk has been folded. */
  async caughtUp(): Promise<void> {
    await this.#rewinds.drained();
    await this.#engine.refresh();
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#subscription.dispose();
    this.#engine.dispose();
  }

  #followRewind(): Promise<void> {
    this.#unfoldedRewinds++;
    return this.#rewinds.run(async () => {
      try {
        await this.#engine.refresh();
        await this.#engine.refresh(this.all.map(({ armed }) => armed));
      } finally {
        this.#unfoldedRewinds--;
      }
    });
  }

  async #refold(artifacts: Map<string, Interaction[]>): Promise<void> {
    const { store, home } = this.ledger;
    for (const [artifact, all] of artifacts) {
      const records = all.filter(({ actor }) => homeOf(actor) === home);
      const watch =
        records[0] && openWatchOf(records, await readFrontier(store, records[0].channel));
      if (watch) {
        this.#open.set(artifact, watch);
      } else {
        this.#open.delete(artifact);
      }
    }
    this.#changed.emit();
  }
}
