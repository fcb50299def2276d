import { isDeepStrictEqual } from 'node:util';
import path from 'node:path';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { sha256 } from '../../ledger/hash';
import type { Roster } from '../../ledger/members/roster';
import type { Entry } from '../../ledger/record';
import type { RoomParts } from '../parts';
import { Catalogue } from './catalogue';
import type { Summary } from './summary';
import { LASTING_REFUSALS, type OfferParts } from './survey';
import type { OffersView } from './views';

/** Records come in batches, and a file is worth folding once they have all come. */
const QUIET_MS = 100;
const LONGEST_WAIT_MS = 10_000;
/** Nothing watches the folder before its first turn, and a pull may bring what is offered. */
const LOOK_MS = 5000;

/** Keeps the offers of a shared room current. In any other room it reads nothing. */
export class Offers {
  readonly #catalogue: Catalogue;
  readonly #changed = new Emitter<void>();
  readonly #passes = new Serial();
  readonly #closing = new AbortController();
  readonly #subscriptions: Disposable[];
  #view: OffersView | undefined;
  #timer: NodeJS.Timeout | undefined;
  #waitingSince: number | undefined;
  #looking: NodeJS.Timeout | undefined;

  constructor(
    private readonly room: OfferParts & Pick<RoomParts, 'site' | 'sharing' | 'isPassing'>,
  ) {
    const { ledger, inbox, site } = room;
    this.#catalogue = new Catalogue(room, path.join(site.scratch, 'offers.json'));
    const note = (entries: Entry[]): void => {
      if (ledger.members.roster && this.#catalogue.note(entries)) {
        this.#schedule();
      } else if (entries.length > 0 && this.#timer && entries.every(({ synced }) => synced)) {
        // More is on its way.
        this.#schedule();
      }
    };
    this.#subscriptions = [
      ledger.onDidAppend(note),
      ledger.onDidReceive(note),
      ledger.erasures.onDidErase(note),
      ledger.members.onDidChange(() => this.#schedule()),
      inbox.awaitNotesFrom(() =>
        ledger.members.roster && !this.#isCatchingUp ? this.#update() : undefined,
      ),
    ];
    if (ledger.members.roster) {
      this.#schedule();
    }
  }

  /** Absent unless the room is shared, and until its offers have been read. */
  get view(): OffersView | undefined {
    return this.#view;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  /** By path, as of now. Throws unless the room is shared. */
  async read(): Promise<Summary[]> {
    if (!this.room.ledger.members.roster) {
      throw new Error('This room is not shared.');
    }
    // No record tells of a new rule or ignore file, and a refusal is quick to check.
    const refused = this.#summaries.filter(
      (each) =>
        each.stamp !== undefined &&
        each.refused.some(({ reason }) => !LASTING_REFUSALS.includes(reason)),
    );
    this.#catalogue.outdate(refused.map((summary) => summary.path));
    this.#catalogue.noteDisk();
    await this.#update();
    return this.#summaries;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    clearTimeout(this.#timer);
    clearInterval(this.#looking);
    await this.#save();
  }

  get #summaries(): Summary[] {
    return [...this.#catalogue.summaries.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Half a history is not worth folding, and an agent would be told of losses that are long past. */
  get #isCatchingUp(): boolean {
    return this.room.sharing.view?.state === 'catchingUp';
  }

  #schedule(): void {
    this.#waitingSince ??= Date.now();
    const isOverdue = this.#timer && Date.now() - this.#waitingSince > LONGEST_WAIT_MS;
    if (!isOverdue && !this.room.isPassing && !this.#closing.signal.aborted) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#timer = this.#waitingSince = undefined;
        if (this.#isCatchingUp) {
          this.#schedule();
        } else {
          this.#update().catch((error: unknown) => this.#warn(error));
        }
      }, QUIET_MS).unref();
      this.#looking ??= setInterval(() => this.#look(), LOOK_MS).unref();
    }
  }

  #look(): void {
    if (this.#catalogue.noteDisk(({ offers }) => offers.length > 0)) {
      this.#schedule();
    }
    void this.#save();
  }

  #update(): Promise<void> {
    return this.#passes.run(async () => {
      const { members, home } = this.room.ledger;
      const { roster } = members;
      if (roster && !this.#closing.signal.aborted) {
        await this.#catalogue.update(roster, this.#closing.signal);
      }
      if (!roster) {
        clearInterval(this.#looking);
        this.#looking = undefined;
      }
      const view = roster && viewOf(this.#summaries, roster, home);
      if (!isDeepStrictEqual(view, this.#view)) {
        this.#view = view;
        this.#changed.emit();
      }
    });
  }

  #save(): Promise<void> {
    return this.#passes
      .run(() => this.#catalogue.save())
      .catch((error: unknown) => this.#warn(error));
  }

  #warn(error: unknown): void {
    this.room.log.warn(`Cannot keep the offers current: ${messageOf(error)}`);
  }
}

function viewOf(summaries: Summary[], roster: Roster, home: string): OffersView {
  const offers = summaries.flatMap((summary) => summary.offers);
  const members = [...roster.members.values()].map((member) => {
    const files = offers.filter((offer) => offer.member === member.home).length;
    return { home: member.home, name: member.name, files };
  });
  const open = summaries.filter(
    (each) => each.offers.length + each.refused.length + each.conflicts + each.overrides > 0,
  );
  return {
    revision: sha256(JSON.stringify([members, open])).slice(0, 16),
    members: members.filter(({ files }) => files > 0),
    conflicts: summaries.reduce((sum, { conflicts }) => sum + conflicts, 0),
    refused: summaries.filter(({ refused }) => refused.length > 0).length,
    canRule: roster.members.get(home)?.role === 'owner',
  };
}
