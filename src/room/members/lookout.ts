import path from 'node:path';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Tally, type Report } from '../../ledger/members/report';
import { scanWhole } from '../../ledger/members/trusted-store';
import type { Entry } from '../../ledger/record';
import { linkCheckIn } from '../offers/links';
import type { RoomParts } from '../parts';
import { AllClear } from './all-clear';

/**
 * Keeps the report of unverified records current. It is counted from the whole ledger, in the
 * background, when the roster changes, and when a shared room opens that may have something to report.
 */
export class Lookout {
  /** Undefined while nothing is known to be unverified. */
  report: Report | undefined;
  readonly #changed = new Emitter<undefined>();
  readonly #subscriptions: Disposable[];
  readonly #allClear: AllClear;
  /** Replacing it ends the count that is under way. */
  #tally: Tally | undefined;
  #counting: Promise<void> | undefined;
  #isWhole: boolean;

  constructor(private readonly parts: Pick<RoomParts, 'ledger' | 'site' | 'log' | 'isPassing'>) {
    const { ledger, site, log, isPassing } = parts;
    this.#allClear = new AllClear(ledger.store, path.join(site.scratch, 'all-clear.json'), log);
    this.#subscriptions = [
      ledger.onDidReceive((entries) => this.#add(entries)),
      ledger.members.onDidChange(() => this.#beginAnew()),
      ledger.members.onDidRefold(() => this.#publish()),
    ];
    this.#isWhole = !ledger.members.roster;
    if (!this.#isWhole && !isPassing) {
      void this.#resume();
    }
  }

  /** With every record that is on disk counted. */
  async current(): Promise<Report | undefined> {
    while (!this.#isWhole) {
      await (this.#counting ??= this.#count());
    }
    return this.report;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  close(): Promise<void> {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    this.#tally = undefined;
    this.#isWhole = true;
    return this.#allClear.flush();
  }

  async #resume(): Promise<void> {
    const tally = this.#newTally();
    // If it cannot be read, the count says why.
    const last = await this.#allClear.lastArrival().catch(() => undefined);
    const isClear = await this.#allClear.stillHolds(tally).catch(() => false);
    if (!isClear) {
      this.#countInBackground();
    } else if (this.#tally === tally) {
      this.#allClear.give(last);
    }
  }

  #beginAnew(): void {
    this.#tally = undefined;
    this.#isWhole = !this.parts.ledger.members.roster;
    this.#allClear.withdraw();
    this.#publish();
    this.#countInBackground();
  }

  /** A room that closes again soon counts only when it is asked. */
  #countInBackground(): void {
    const { log, isPassing } = this.parts;
    if (!isPassing) {
      this.current().catch((error: unknown) =>
        log.warn(`Cannot count the unverified records: ${messageOf(error)}`),
      );
    }
  }

  async #count(): Promise<void> {
    const tally = this.#newTally();
    try {
      const last = await this.#allClear.lastArrival();
      for await (const entry of scanWhole(this.parts.ledger.store)) {
        if (this.#tally !== tally) {
          return;
        }
        tally.add(entry);
      }
      if (this.#tally === tally) {
        this.#isWhole = true;
        this.#publish();
        this.#allClear.give(this.report ? undefined : last);
      }
    } catch (error) {
      // The room may have closed meanwhile.
      if (this.#tally === tally) {
        throw error;
      }
    } finally {
      this.#counting = undefined;
    }
  }

  #newTally(): Tally {
    this.#tally = new Tally(linkCheckIn(this.parts.site.folder));
    return this.#tally;
  }

  #add(entries: Entry[]): void {
    const reported = entries.filter((entry) => this.#tally?.add(entry));
    if (reported.length > 0) {
      this.#publish();
      this.#countInBackground();
    }
  }

  #publish(): void {
    const report = this.#tally?.report(this.parts.ledger.members.roster);
    if (this.#isWhole && (report ?? this.report)) {
      this.report = report;
      this.#changed.emit(undefined);
    }
  }
}
