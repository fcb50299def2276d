import { Serial } from '../../common/serial';
import { describeCall } from '../../ledger/call-name';
import type { Approval } from '../../ledger/folds/rows';
import type { RoomClient } from '../../room/client';
import type { Output } from '../output';
import { exact, oneLine } from '../text';
import { confirm, hasTerminal } from './question';
import { describeRequest } from './request';

interface ApproverOptions {
  room: RoomClient;
  output: Output;
  folder: string;
  allowsAll: boolean;
  /** Withdraws every question. */
  signal: AbortSignal;
}

/** Answers requests one at a time: by `--yes`, by asking, or by denying for want of a terminal. */
export class Approver {
  readonly #options: ApproverOptions;
  readonly #questions = new Serial();
  readonly #withdrawals = new Map<string, AbortController>();

  constructor(options: ApproverOptions) {
    this.#options = options;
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

  async #settle(approval: Approval, signal: AbortSignal): Promise<void> {
    const isAllowed = signal.aborted ? undefined : await this.#decide(approval, signal);
    if (isAllowed !== undefined) {
      const decision = isAllowed ? 'allow' : 'deny';
      await this.#options.room.run({
        type: 'settle',
        approval: approval.id,
        decision,
        place: 'terminal',
      });
    }
  }

  async #decide({ call }: Approval, signal: AbortSignal): Promise<boolean | undefined> {
    const { output, folder, allowsAll } = this.#options;
    const name = oneLine(describeCall(call, folder));
    if (allowsAll) {
      output.note(`• ${name}: allowed by --yes`);
      return true;
    }
    if (!hasTerminal()) {
      output.note(
        `• ${name}: needs approval, and there is no terminal to ask on. --yes allows it.`,
      );
      return false;
    }
    output.note(describeRequest(call, folder));
    return confirm(output, `Allow ${exact(name)}?`, signal);
  }
}
