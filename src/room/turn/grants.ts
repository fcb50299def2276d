import type { Call } from '../../ledger/call';
import type { Speaker } from '../../ledger/discord-patches';
import { canonicalJson } from '../../ledger/hash';
import type { Hash } from '../../ledger/record';

/** The calls that the owner allowed when no agent was waiting. Each passes the gate once. */
export class Grants {
  readonly #byApproval = new Map<Hash, { call: Call; guest: Speaker | undefined }>();

  add(approval: Hash, call: Call, guest: Speaker | undefined): void {
    this.#byApproval.set(approval, { call, guest });
  }

  has(approval: Hash): boolean {
    return this.#byApproval.has(approval);
  }

  /**
   * Answers with the `tool.approved` record of this exact call, if it has one to spend. What was
   * allowed on one person's behalf is not allowed on another's.
   */
  spend(call: Call, guest: Speaker | undefined): Hash | undefined {
    const theirs = [...this.#byApproval].filter(([, grant]) => grant.guest?.id === guest?.id);
    const [approval] = theirs.find(([, grant]) => isSameCall(grant.call, call)) ?? [];
    if (approval) {
      this.#byApproval.delete(approval);
    }
    return approval;
  }

  expire({ except }: { except: Hash[] }): void {
    for (const approval of this.#byApproval.keys()) {
      if (!except.includes(approval)) {
        this.#byApproval.delete(approval);
      }
    }
  }
}

export function isSameCall(one: Call, other: Call): boolean {
  return canonicalJson(one) === canonicalJson(other);
}
