import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { compare } from '../../ledger/folds/order';
import type { OpenTalk } from '../../ledger/folds/talk';
import type { Statement } from '../../ledger/ledger';
import { signerOf } from '../../ledger/members/roles';
import { readEntries } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { QUIPU } from '../authors';
import type { Conversations } from '../conversations';
import type { RoomParts } from '../parts';
import { isCaughtUp } from '../sharing/caught-up';
import { hasLostVoice } from './rights';
import { turnOfTalk } from './talks';
import { isAhead, vet } from './vetting';

const RECHECK_MS = 500;

/**
 * Answers the members' requests to talk. This is the only place where a record from another machine
 * starts anything, and all that it starts is a guest's turn.
 */
export class Reception {
  readonly #looks = new Serial();
  readonly #subscriptions: Disposable[];
  #isLookDue = false;
  #recheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: RoomParts,
    private readonly conversations: Conversations,
  ) {
    this.#subscriptions = [
      parts.peers.talks.onDidChange(() => this.#look()),
      parts.sharing.onDidChange(() => this.#look()),
      parts.ledger.members.onDidChange(() => this.#turnAway()),
      parts.ledger.onDidImport((records) => {
        if (records.some(({ verb }) => verb === 'image.added')) {
          this.#look();
        }
      }),
    ];
  }

  /** Resolves when the answer that is being given is on record. */
  close(): Promise<void> {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    clearTimeout(this.#recheck);
    return this.#looks.drained();
  }

  /** A room that closes again soon leaves the requests to its next holder. */
  #look(): void {
    const { isPassing, closing } = this.parts;
    if (!isPassing && !closing.aborted && !this.#isLookDue) {
      this.#isLookDue = true;
      void this.#looks.run(() => this.#answerAll());
    }
  }

  /** Until all has been fetched, the sender's removal, or an earlier answer, may be yet to come. */
  get #isBehind(): boolean {
    const view = this.parts.sharing.view;
    return view !== undefined && !isCaughtUp(view);
  }

  async #answerAll(): Promise<void> {
    const { ledger, peers, closing, log } = this.parts;
    this.#isLookDue = false;
    const due = [...peers.talks.open.values()]
      .filter(({ host }) => host === ledger.home)
      .sort((a, b) => compare(a.request, b.request));
    for (const { request } of due) {
      if (this.#isBehind) {
        // A short catch-up is over before it is announced.
        clearTimeout(this.#recheck);
        this.#recheck = setTimeout(() => this.#look(), RECHECK_MS).unref();
        return;
      }
      try {
        // It may have been withdrawn or answered meanwhile.
        await peers.talks.caughtUp();
        const talk = peers.talks.open.get(request.target.artifact);
        if (talk && ledger.members.roster?.members.has(ledger.home) && !closing.aborted) {
          await this.#answer(talk);
        }
      } catch (error) {
        log.warn(`Cannot answer a member’s message: ${messageOf(error)}`);
      }
    }
  }

  async #answer(talk: OpenTalk): Promise<void> {
    const { request, host } = talk;
    const turn = turnOfTalk(request.target.artifact, host);
    // After a crash, the message may be on record without the answer.
    if (!(await this.#hasBegun(turn))) {
      const verdict = await vet(this.parts, talk);
      if (verdict.kind === 'refuse') {
        return this.#record(talk, { verb: 'talk.refused', patch: { reason: verdict.reason } });
      }
      if (verdict.kind === 'wait' || this.parts.closing.aborted) {
        return;
      }
      const { scope, text } = request.patch;
      const { speaker, attachments } = verdict;
      const message = { type: 'send', scope, text, attachments, speaker } as const;
      await this.conversations.say(message, { turn, cause: request.hash });
      // The roster may have changed during that write.
      this.#turnAway();
    }
    await this.#record(talk, { verb: 'talk.taken', patch: { turn } });
  }

  /** The right to talk ends for what is still queued too. A turn that has begun runs on. */
  #turnAway(): void {
    const { roster } = this.parts.ledger.members;
    for (const conversation of this.conversations.live) {
      conversation.leaveUnsent(
        ({ guest, after }) => !after && !!guest && hasLostVoice(guest, roster),
      );
    }
  }

  /** Under this home's key, even if the record has come back from the database or a backup. */
  async #hasBegun(turn: string): Promise<boolean> {
    const { store, home } = this.parts.ledger;
    const entries = await readEntries(store.raw, { artifacts: [turn] });
    return entries.some((entry) => signerOf(entry) === home);
  }

  async #record({ request }: OpenTalk, answer: Statement): Promise<void> {
    await this.parts.ledger.commit({
      ...answer,
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: request.target.artifact,
      causes: isAhead(request) ? [] : [request.hash],
    });
  }
}
