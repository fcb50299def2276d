import type { Disposable } from '../common/emitter';
import { Serial } from '../common/serial';
import { groupByArtifact } from './folds/fold';
import type { Ledger } from './ledger';
import { OpenCalls } from './open-calls';
import { readAll } from './reader';
import { understand, type Entry, type Interaction } from './record';

export interface Follower {
  /** Whether a new record makes its artifact worth folding again. Of synced ones it gets no others. */
  follows: (record: Interaction) => boolean;
  /** Gets all the records of each artifact that changed. */
  refold: (artifacts: Map<string, Interaction[]>) => void | Promise<void>;
  /**
   * Reads the whole view again, in place of `refold`, after records that it follows are erased.
   * A view that shows other homes' records needs it: it also runs when the roster changes.
   */
  reload?: () => Promise<void>;
  onError: (error: unknown) => void;
}

/**
 * Keeps a view current by folding each changed artifact again from the store.
 *
 * Artifacts are small (one call, one turn, one reply), so this is cheap. And since a live view is
 * made in the same way as a rebuilt one, the two cannot drift apart, in whatever order records come.
 */
export class FoldEngine implements Disposable {
  readonly #ledger: Ledger;
  readonly #follower: Follower;
  readonly #subscriptions: Disposable[];
  readonly #stale = new Set<string>();
  readonly #openCalls: OpenCalls;
  readonly #reads = new Serial();
  #isReloadDue = false;

  constructor(ledger: Ledger, follower: Follower) {
    this.#ledger = ledger;
    this.#follower = follower;
    this.#openCalls = new OpenCalls(ledger.home);
    const follow = (records: Interaction[]): void => {
      this.#openCalls.add(records);
      this.refresh(records.filter(follower.follows)).catch(follower.onError);
    };
    this.#subscriptions = [
      ledger.onDidAppend(follow),
      ledger.onDidImport(follow),
      ledger.members.onDidChange(() => void this.#reload().catch(follower.onError)),
      ledger.erasures.onDidErase((entries) => void this.#forget(entries).catch(follower.onError)),
    ];
  }

  /** Folds the artifacts of these records again, and any others that are due. */
  refresh(records: Interaction[] = []): Promise<void> {
    return this.refreshArtifacts(records.map(({ target }) => target.artifact));
  }

  refreshArtifacts(changed: string[]): Promise<void> {
    changed.forEach((artifact) => this.#stale.add(artifact));
    return this.#reads.run(async () => {
      const known = this.#openCalls.take(this.#stale);
      const artifacts = [...this.#stale].filter((artifact) => !known.has(artifact));
      this.#stale.clear();
      const read = artifacts.length > 0 ? await readAll(this.#ledger.store, { artifacts }) : [];
      // Another home may write to an artifact that is every home's, such as a note's.
      const fitting = read.filter((record) => !record.synced || this.#follower.follows(record));
      if (known.size + fitting.length > 0) {
        await this.#follower.refold(new Map([...known, ...groupByArtifact(fitting)]));
      }
    });
  }

  /** Runs the view's first read. Changes that arrive meanwhile are folded after it. */
  load(read: () => Promise<void>): Promise<void> {
    return this.#reads.run(read);
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    this.#stale.clear();
  }

  #reload(): Promise<void> {
    const { reload } = this.#follower;
    if (!reload || this.#isReloadDue) {
      return Promise.resolve();
    }
    this.#isReloadDue = true;
    return this.load(() => {
      this.#isReloadDue = false;
      return reload();
    });
  }

  #forget(erased: Entry[]): Promise<void> {
    const { follows, reload } = this.#follower;
    this.#openCalls.forget(erased.map(({ target }) => target.artifact));
    const followed = erased.flatMap((entry) => understand(entry) ?? []).filter(follows);
    return reload && followed.length > 0 ? this.load(reload) : this.refresh(followed);
  }
}
