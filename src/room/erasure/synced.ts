import { counted } from '../../common/counted';
import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { canLoseWords } from '../../ledger/erasing/by-record';
import { erasedBy } from '../../ledger/erasure';
import { readEntries } from '../../ledger/reader';
import type { Hash } from '../../ledger/record';
import { turnOfTalk } from '../peers/talks';
import type { WholeRoom } from '../whole-room';
import { erase } from './erase';

/**
 * Carries out members' erasures. A member's record is simply wiped. One that was made here is
 * erased as if the owner had asked, by record: its rule is revoked, its watch cancelled and its
 * agent given a new session, and what is left of it is this home's own word.
 */
export class SyncedErasures implements Disposable {
  readonly #runs = new Serial();
  readonly #subscriptions: Disposable[];
  /** The latest run, until it has ended. */
  #last: Promise<void> | undefined;
  #erasures = 0;

  constructor(private readonly room: WholeRoom) {
    const { ledger } = room;
    this.#subscriptions = [
      ledger.onDidReceive((entries) => {
        // While a run is reading, it is not yet known which records its erasures name.
        if (this.#last || entries.some((entry) => ledger.erasures.bearsOn(entry))) {
          this.#catchUp();
        }
      }),
      ledger.onDidAppend((records) => {
        // Its request may have been erased while it was being taken.
        if (records.some(({ verb }) => verb === 'talk.taken')) {
          this.#catchUp();
        }
      }),
      ledger.erasures.onDidErase(() => this.#erasures++),
      ledger.members.onDidChange(() => this.#catchUp()),
    ];
    if (ledger.members.roster) {
      this.#catchUp();
    }
  }

  /** A room that syncs and then closes carries out what it has learnt, and passes that on too. */
  async around<Result extends { isSynced: boolean }>(sync: () => Promise<Result>): Promise<Result> {
    const before = this.#erasures;
    const result = await sync();
    while (this.#last) {
      await this.#last;
    }
    return result.isSynced && this.#erasures !== before ? sync() : result;
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
  }

  #catchUp(): void {
    const run: Promise<void> = this.#runs.run(async () => {
      // A later run covers this one.
      if (this.#last === run && !this.room.closing.aborted) {
        await this.#run().catch((error: unknown) => this.#warn(error));
      }
      if (this.#last === run) {
        this.#last = undefined;
      }
    });
    this.#last = run;
  }

  async #run(): Promise<void> {
    const { ledger, log } = this.room;
    await ledger.erasures.finish();
    const owed = [...ledger.erasures.owed, ...(await this.#guestMessages())];
    if (owed.length > 0) {
      const { records } = await erase(this.room, { owed });
      log.info(`A member's erasure took the content of ${counted(records.length, 'record')} here.`);
    }
  }

  /** Those that this home made from a member's request, which has since been erased. */
  async #guestMessages(): Promise<Hash[]> {
    const { store, home, erasures } = this.room.ledger;
    const erased = await store.get(erasures.shared.map(({ hash }) => hash));
    const requests = erased.filter(({ synced, verb }) => synced && verb === 'talk.requested');
    // An erasure that was made here has taken from the copies what the owner meant.
    const causes = await store.get(requests.flatMap((request) => request.erased?.by ?? []));
    const hashes = new Set(causes.filter(({ synced }) => synced).map(erasedBy));
    const artifacts = requests
      .filter(({ hash }) => hashes.has(hash))
      .map(({ target }) => turnOfTalk(target.artifact, home));
    const filter = { home, artifacts, verbs: ['channel.message'] };
    const messages = artifacts.length > 0 ? await readEntries(store, filter) : [];
    return messages.filter(canLoseWords).map(({ hash }) => hash);
  }

  #warn(error: unknown): void {
    // It is done when the room next opens.
    if (!this.room.closing.aborted) {
      this.room.log.warn(`Cannot carry out a member's erasure: ${messageOf(error)}`);
    }
  }
}
