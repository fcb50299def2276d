import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { exactLine, oneLine } from '../../common/text';
import { describeCall } from '../../ledger/call-name';
import type { Approval } from '../../ledger/folds/rows';
import type { RoomClient } from '../../room/client';
import type { Output } from '../output';
import { askForAnswer, type Answer } from './answer';
import { hasTerminal } from '../question';
import { describeRequest } from './request';

interface ApproverOptions {
  room: RoomClient;
  output: Output;
  folder: string;
  allowsAll: boolean;
  /** Shared with whoever else asks on the terminal. */
  terminal?: Serial;
  /** Withdraws every question. */
  signal: AbortSignal;
}

/** Answers requests one at a time: by `--yes`, by asking, or by denying for want of a terminal. */
export class Approver {
  readonly #options: ApproverOptions;
  readonly #questions: Serial;
  readonly #withdrawals = new Map<string, AbortController>();

  constructor(options: ApproverOptions) {
    this.#options = options;
    this.#questions = options.terminal ?? new Serial();
  }

  /** Takes each state of a request, and acts on the first. */
  async consider(approval: Approval): Promise<void> {
    if (approval.settlement) {
      this.#withdrawals.get(approval.id)?.abort();
    } else if (!this.#withdrawals.has(approval.id)) {
      const withdrawal = new AbortController();
      this.#withdrawals.set(approval.id, withdrawal);
      const signal = AbortSignal.any([withdrawal.signal, this.#options.signal]);
      await this.#questions.run(() => this.#settle(approval, signal));
    }
  }

  /** For one who sees only the open requests. */
  withdrawAllBut(open: Approval[]): void {
    for (const [id, withdrawal] of this.#withdrawals) {
      if (!open.some((approval) => approval.id === id)) {
        withdrawal.abort();
        this.#withdrawals.delete(id);
      }
    }
  }

  async #settle(approval: Approval, signal: AbortSignal): Promise<void> {
    const { room, output } = this.#options;
    const answer = signal.aborted ? undefined : await this.#decide(approval, signal);
    if (!answer) {
      return;
    }
    try {
      await room.run({ type: 'settle', approval: approval.id, place: 'terminal', ...answer });
    } catch (error) {
      if (!answer.remember) {
        throw error;
      }
      // A malformed rule leaves the request open.
      output.note(messageOf(error));
      await this.#settle(approval, signal);
    }
  }

  async #decide(approval: Approval, signal: AbortSignal): Promise<Answer | undefined> {
    const { output, folder, allowsAll } = this.#options;
    const name = oneLine(describeCall(approval.call, folder));
    // The owner has said yes to their own task, and not to whatever a guest may ask for.
    if (allowsAll && !approval.guest) {
      output.note(`• ${name}: allowed by --yes`);
      return { decision: 'allow' };
    }
    if (!hasTerminal()) {
      const hint = approval.guest ? 'It is on behalf of a guest.' : '--yes allows it.';
      output.note(`• ${name}: needs approval, and there is no terminal to ask on. ${hint}`);
      return { decision: 'deny' };
    }
    output.note(describeRequest(approval.call, folder));
    output.note(`  Rule: ${exactLine(approval.rule)}`);
    return askForAnswer(approval, { name, output, signal });
  }
}
