import type { Disposable } from '../../common/emitter';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import { fireCountOf, type Watch, type WatchEnd } from '../../ledger/folds/watch';
import type { Hash } from '../../ledger/record';
import type { Terms } from '../../ledger/watch-patches';
import { BY_QUIPU, QUIPU, type Deed } from '../authors';
import { newIdOf } from '../ids';
import type { RoomState } from '../room-state';
import { folderOf } from '../team/lookup';
import { WatchBook } from './book';
import { checkPlace, lapseOf } from './limits';
import { record, recordEnd } from './records';
import { Runs } from './runs';
import type { RunParts } from './watch-run';

interface WatchParts extends RunParts {
  state: RoomState;
  log: Log;
  isPassing: boolean;
}

/** What this process has done to a watch, which the folds may not have caught up with. */
interface Progress {
  isArmedHere?: boolean;
  delivered?: number;
  isClosed?: boolean;
}

/** A room's watches. Records arm and end them, and their processes follow the folds. */
export class Watches {
  readonly book: WatchBook;
  readonly #runs: Runs;
  readonly #armings = new Serial();
  readonly #progress = new Map<string, Progress>();
  #subscriptions: Disposable[] = [];
  #hasLaunched = false;
  #isClosing = false;

  constructor(private readonly parts: WatchParts) {
    this.book = new WatchBook(parts.ledger, parts.log);
    this.#runs = new Runs(parts);
  }

  /** Starts nothing: the watches of an earlier process wait for `launch`. */
  async load(unclosed: string[]): Promise<void> {
    await this.book.load(unclosed);
    const follow = (): void => this.#follow();
    this.#subscriptions = [this.book.onDidChange(follow), this.parts.state.onDidChange(follow)];
  }

  launch(): void {
    this.#hasLaunched = true;
    this.#follow();
  }

  /** Those of a conversation that are armed, or have fires that wait. */
  of(scope: string): Watch[] {
    return this.#open.filter((watch) => watch.scope === scope);
  }

  /** For a command that has passed the gate. Resolves with its id once the room's view has it. */
  arm(scope: string, terms: Terms, deed: Deed & Pick<Watch, 'hops' | 'guest'>): Promise<string> {
    const { author, causes, hops, guest } = deed;
    return this.#armings.run(async () => {
      const { ledger } = this.parts;
      const namesake = checkPlace(this.parts.state, scope, this.of(scope), terms.name, author);
      const artifact = `watch:${newIdOf(ledger.home)}`;
      const expiresAt = Date.now() + terms.lifetimeSeconds * 1000;
      const patch = { ...terms, folder: folderOf(this.parts, scope), expiresAt, hops, guest };
      const draft = { author, causes, channel: scope, artifact, effect: 'external' } as const;
      if (namesake) {
        recordEnd(ledger, namesake, { reason: 'replaced' }, deed);
      }
      this.#note(artifact, { isArmedHere: true });
      await ledger.commit({ ...draft, verb: 'watch.armed', patch });
      await this.book.caughtUp();
      return artifact;
    });
  }

  /** Ends them and drops their waiting fires. Like Stop, it does not wait for the disk to do so. */
  async cancel(watches: Watch[], end: WatchEnd, deed: Deed): Promise<void> {
    if (watches.length > 0) {
      watches.forEach((watch) => this.#close(watch, end, deed));
      this.#follow();
      await Promise.all([this.#runs.settled(), this.parts.ledger.flush()]);
      await this.book.caughtUp();
    }
  }

  /** The watches for whose fires a turn may start now. */
  dueIn(scope: string): Watch[] {
    if (this.parts.isPassing || this.book.lacksRewind) {
      return [];
    }
    return this.of(scope).flatMap((watch) => {
      const { delivered = 0 } = this.#progress.get(watch.id) ?? {};
      const waiting = watch.waiting.filter(({ patch }) => patch.count > delivered);
      return waiting.length > 0 && !lapseOf(this.parts, watch) ? { ...watch, waiting } : [];
    });
  }

  markDelivered(watches: Watch[], prompt: Hash): void {
    for (const watch of watches) {
      const patch = { name: watch.name, count: fireCountOf(watch) };
      const deed = { author: QUIPU, causes: [prompt] };
      this.#note(watch.id, { delivered: patch.count });
      record(this.parts.ledger, watch, { verb: 'watch.delivered', patch }, deed);
    }
  }

  /** Ends the processes. The watches stay armed, for the next holder of the room. */
  async close(): Promise<void> {
    this.#isClosing = true;
    this.#subscriptions.forEach((each) => each.dispose());
    this.book.dispose();
    await this.#runs.close();
  }

  get #open(): Watch[] {
    return this.book.all.filter(({ id }) => !this.#progress.get(id)?.isClosed);
  }

  #follow(): void {
    if (this.#isClosing) {
      return;
    }
    for (const watch of this.#open) {
      const isSpent = watch.end && watch.waiting.length === 0;
      const end = isSpent ? watch.end?.patch : lapseOf(this.parts, watch);
      if (end) {
        this.#close(watch, end, BY_QUIPU);
      }
    }
    for (const [id, { isClosed }] of this.#progress) {
      if (isClosed && !this.book.has(id)) {
        this.#progress.delete(id);
      }
    }
    const mayRun = ({ id, end }: Watch): boolean =>
      !end && (this.#hasLaunched || this.#progress.get(id)?.isArmedHere === true);
    this.#runs.keep(this.parts.isPassing ? [] : this.#open.filter(mayRun));
  }

  #close(watch: Watch, end: WatchEnd, deed: Deed): void {
    const { ledger } = this.parts;
    this.#note(watch.id, { isClosed: true });
    if (!watch.end) {
      recordEnd(ledger, watch, end, deed);
    }
    record(ledger, watch, { verb: 'watch.closed', patch: { name: watch.name } });
  }

  #note(id: string, progress: Progress): void {
    this.#progress.set(id, { ...this.#progress.get(id), ...progress });
  }
}
