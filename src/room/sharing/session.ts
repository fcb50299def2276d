import { deferred } from '../../common/deferred';
import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { Ledger } from '../../ledger/ledger';
import type { Entry, StoredEntry } from '../../ledger/record';
import { receiveErased, restorePatches, voidErasures, Wiper, withErasures } from './erased';
import type { Progress } from './progress';
import { errorOf, type Event, type Page, type Refusal } from './protocol';
import type { Reports } from './reports';
import { Rounds } from './rounds';
import type { Call, Thread } from './thread';

const RECORDS_PER_PUSH = 500;

export interface SessionParts {
  ledger: Ledger;
  progress: Progress;
  reports: Reports;
  /** A page was stored. Without `hasMoved` it has only shown that nothing is new. */
  onPage: (page: Page, hasMoved: boolean) => void;
}

/** The database has lost records, so all that was known of it is void. */
export class WasReset extends Error {}

/** Both directions, for as long as one connection lasts. The first failure ends it. */
export class Session {
  readonly #pushes = new Rounds(() =>
    this.#hasRead ? this.#wiper.wipeAfter(() => this.#push()) : this.#push(),
  );
  readonly #pages = new Serial();
  readonly #ending = deferred<unknown>();
  readonly #events: Disposable;
  readonly #erasures: Disposable;
  readonly #wiper: Wiper;
  /** All that the database had to give before this is known to `progress`, or has to go back. */
  readonly #firstSeq: number;
  /** Until then the database may have lost an erasure, and a wiped row would look forged. */
  #hasRead = false;
  #sent = 0;
  /** The entries that were added last, which need not be read back. */
  #latest: StoredEntry[] = [];
  #end: Error | undefined;

  constructor(
    private readonly thread: Thread,
    private readonly parts: SessionParts,
  ) {
    this.#firstSeq = parts.progress.lastSeq + 1;
    this.#events = thread.events.on((event) => this.#onEvent(event));
    this.#wiper = new Wiper(parts.ledger, this.call);
    this.#erasures = parts.ledger.erasures.onDidErase(() => this.push());
  }

  readonly call: Call = (method, ...args) =>
    this.#end ? Promise.reject(this.#end) : this.thread.call(method, ...args);

  /** Resolves with what ended it, once it does nothing more. */
  async run(): Promise<unknown> {
    this.call('follow', this.parts.progress.cursor).then(() => this.push(), this.#fail);
    const cause = await this.#ending.promise;
    await this.thread.call('close').catch(() => undefined);
    await Promise.all([this.#pages.drained(), this.#pushes.drained()]);
    return cause;
  }

  push(added: StoredEntry[] = []): void {
    this.#latest = added.length <= RECORDS_PER_PUSH ? added : [];
    this.#pushes.request().catch(this.#fail);
  }

  /** Rejects if the session ends first. */
  async sync(): Promise<void> {
    await this.#pushes.request().catch(this.#fail);
    await this.call('catchUp');
    if (this.#wiper.hasWork) {
      await this.#pushes.request().catch(this.#fail);
    }
    this.#refuseEnded();
  }

  readonly #fail = (cause: unknown): void => {
    this.#end ??= new Error(messageOf(cause), { cause });
    this.#events.dispose();
    this.#erasures.dispose();
    this.#ending.resolve(cause);
  };

  #refuseEnded(): void {
    if (this.#end) {
      throw this.#end;
    }
  }

  #onEvent(event: Event): void {
    if (event.type === 'page') {
      this.#pages.run(() => this.#store(event.page)).catch(this.#fail);
    } else {
      this.#fail(event.type === 'reset' ? new WasReset() : errorOf(event.fault));
    }
  }

  async #push(): Promise<void> {
    const { ledger, progress, reports } = this.parts;
    for (;;) {
      const [first, last] = progress.shared.gapAfter(this.#sent);
      if (first > progress.lastSeq) {
        return;
      }
      const limit = Math.min(last - first + 1, RECORDS_PER_PUSH);
      const batch = await this.#entriesFrom(first, limit);
      const upTo = batch.at(-1)?.seq ?? progress.lastSeq;
      const due = batch.filter(({ synced, seq }) => !synced || seq < this.#firstSeq);
      progress.reach(upTo);
      await reports.tooLarge(await this.call('push', await withErasures(ledger, due), upTo));
      this.#sent = upTo;
    }
  }

  async #entriesFrom(first: number, limit: number): Promise<StoredEntry[]> {
    const latest = this.#latest;
    this.#latest = [];
    return latest.length > 0 && latest.every(({ seq }, index) => seq === first + index)
      ? latest
      : this.parts.ledger.store.raw.query({ arrivedAfter: first - 1, limit });
  }

  async #store(page: Page): Promise<void> {
    const { ledger, progress, onPage } = this.parts;
    // The cursor must not pass an earlier page that could not be stored.
    this.#refuseEnded();
    try {
      const added = page.entries.length > 0 ? await ledger.receive(page.entries) : [];
      progress.noteReceived(added);
      const erased = await receiveErased(ledger, this.call, page.bare);
      progress.noteReceived(erased.added);
      const idle = await voidErasures(ledger, [...added, ...erased.added]);
      await this.#refuse([...page.refusals, ...erased.unaccounted.map(lostPatch), ...idle]);
      await restorePatches(ledger, this.call, erased.unaccounted);
      this.#wiper.noteWhole(page.entries);
    } catch (error) {
      this.#fail(error);
      return;
    }
    this.#hasRead = true;
    if (this.#wiper.hasWork) {
      this.push();
    }
    onPage(page, progress.advance(page.cursor, page.lasted));
    this.call('stored').catch(this.#fail);
  }

  /** Where this machine has the true record, that takes the row's place. */
  async #refuse(refusals: Refusal[]): Promise<void> {
    const { ledger, reports } = this.parts;
    if (refusals.length > 0) {
      const held = await ledger.store.raw.get(refusals.map(({ hash }) => hash));
      await reports.refused(refusals, new Set(held.map(({ hash }) => hash)));
      await this.call('push', await withErasures(ledger, held));
    }
  }
}

function lostPatch({ hash }: Entry): Refusal {
  return { hash, fault: 'has lost its patch, and no erasure accounts for that' };
}
