import { Serial } from '../common/serial';
import { approvalFold, SETTLING_VERBS, type ApprovalState } from '../ledger/folds/approval';
import { foldAll } from '../ledger/folds/fold';
import type { Ledger, Statement } from '../ledger/ledger';
import { readAll } from '../ledger/reader';
import type { Interaction } from '../ledger/record';
import { OWNER, QUIPU } from './authors';
import type { CommandOf, Result } from './commands';
import { rememberingDrafts } from './permissions/remembering';
import type { RoomState } from './room-state';

export type Answer = Interaction<'tool.approved' | 'tool.denied' | 'tool.cancelled'>;

/**
 * Settles requests, one at a time so that each is settled exactly once, and knows which of them an
 * agent is waiting for. Whether a request is open is the ledger's to say, so it survives a restart.
 */
export class Approvals {
  readonly #ledger: Ledger;
  readonly #state: RoomState;
  readonly #settling = new Serial();
  readonly #waiters = new Map<string, (answer: Answer) => void>();

  constructor(ledger: Ledger, state: RoomState) {
    this.#ledger = ledger;
    this.#state = state;
  }

  settle(command: CommandOf<'settle'>): Promise<Result<'settle'>> {
    const { approval, decision, place, remember } = command;
    const reason = command.reason?.trim() || undefined;
    return this.#settling.run(async () => {
      const { asked, settlement: earlier } = await this.#read(approval);
      if (earlier) {
        return { settlement: earlier, isStale: true };
      }
      // Rules go first, because the agent's next call follows hard on the approval.
      const rules = decision === 'allow' && remember ? rememberingDrafts(remember, asked) : [];
      await Promise.all(rules.map((draft) => this.#ledger.commit(draft)));
      await this.#state.caughtUp();
      const answer: Statement =
        decision === 'allow'
          ? { verb: 'tool.approved', patch: { place } }
          : { verb: 'tool.denied', patch: { place, reason } };
      await this.#ledger.commit({
        ...answer,
        author: OWNER,
        channel: asked.channel,
        artifact: approval,
        causes: [asked.hash],
      });
      const { settlement } = await this.#read(approval);
      if (!settlement) {
        throw new Error('The answer was saved but cannot be read back. Run `quipu verify`.');
      }
      return { settlement, isStale: false };
    });
  }

  /** Withdraws the open requests of a conversation, or some of them. */
  cancel(
    scope: string,
    reason: string,
    which: (approval: string) => boolean = () => true,
  ): Promise<void> {
    return this.#settling.run(async () => {
      const { store, home } = this.#ledger;
      await this.#ledger.flush();
      const filter = { home, channel: scope, verbs: ['tool.asked'], unless: SETTLING_VERBS };
      const open = await readAll(store, filter);
      for (const asked of open.filter(({ target }) => which(target.artifact))) {
        this.#ledger.append({
          author: QUIPU,
          channel: scope,
          artifact: asked.target.artifact,
          verb: 'tool.cancelled',
          patch: { reason },
          causes: [asked.hash],
        });
      }
      await this.#ledger.flush();
      await this.#state.caughtUp();
    });
  }

  /** Calls `waiter` once the answer is on disk, unless it is released first. */
  wait(approval: string, waiter: (answer: Answer) => void): void {
    this.#waiters.set(approval, waiter);
  }

  isAwaited(approval: string): boolean {
    return this.#waiters.has(approval);
  }

  release(approval: string): void {
    this.#waiters.delete(approval);
  }

  /** Hands a recorded answer to the agent that waits for it. False if none does. */
  deliver(answer: Answer): boolean {
    const waiter = this.#waiters.get(answer.target.artifact);
    this.release(answer.target.artifact);
    waiter?.(answer);
    return waiter !== undefined;
  }

  async #read(approval: string): Promise<ApprovalState> {
    const { store, home } = this.#ledger;
    const state = foldAll(approvalFold, await readAll(store, { home, artifacts: [approval] }));
    if (!state) {
      throw new Error(`No request "${approval}" was made on this machine.`);
    }
    return state;
  }
}
