import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Tally, type Report } from '../../ledger/members/report';
import { scanWhole } from '../../ledger/members/trusted-store';
import type { Entry } from '../../ledger/record';
import { linkCheckIn } from '../offers/links';
import type { RoomParts } from '../parts';

/**
 * Keeps the report of unverified records current. Nothing of it is stored: it is counted from the
 * ledger in the background, when a shared room opens and whenever its roster changes.
 */
export class Lookout implements Disposable {
  /** Undefined while nothing is known to be unverified. */
  report: Report | undefined;
  readonly #changed = new Emitter<undefined>();
  readonly #subscriptions: Disposable[];
  /** Replacing it ends the count that is under way. */
  #tally: Tally | undefined;
  #counting: Promise<void> | undefined;
  #isWhole = false;

  constructor(private readonly parts: Pick<RoomParts, 'ledger' | 'site' | 'log' | 'isPassing'>) {
    const { ledger } = parts;
    this.#subscriptions = [
      ledger.onDidReceive((entries) => this.#add(entries)),
      ledger.members.onDidChange(() => this.#begin()),
      ledger.members.onDidRefold(() => this.#publish()),
    ];
    this.#begin();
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

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    this.#tally = undefined;
    this.#isWhole = true;
  }

  /** A room that closes again soon counts only when it is asked. */
  #begin(): void {
    const { ledger, log, isPassing } = this.parts;
    this.#tally = undefined;
    this.#isWhole = !ledger.members.roster;
    this.#publish();
    if (!isPassing) {
      this.current().catch((error: unknown) =>
        log.warn(`Cannot count the unverified records: ${messageOf(error)}`),
      );
    }
  }

  async #count(): Promise<void> {
    const tally = (this.#tally = new Tally(linkCheckIn(this.parts.site.folder)));
    try {
      for await (const entry of scanWhole(this.parts.ledger.store)) {
        if (this.#tally !== tally) {
          return;
        }
        tally.add(entry);
      }
      this.#isWhole ||= this.#tally === tally;
      this.#publish();
    } catch (error) {
      // The room may have closed meanwhile.
      if (this.#tally === tally) {
        throw error;
      }
    } finally {
      this.#counting = undefined;
    }
  }

  #add(entries: Entry[]): void {
    const reported = entries.filter((entry) => this.#tally?.add(entry));
    if (reported.length > 0) {
      this.#publish();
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
