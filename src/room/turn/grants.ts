import type { Call } from '../../ledger/call';
import { canonicalJson } from '../../ledger/hash';
import type { Hash } from '../../ledger/record';

/** The calls that the owner allowed when no agent was waiting. Each passes the gate once. */
export class Grants {
  readonly #byApproval = new Map<Hash, Call>();

  add(approval: Hash, call: Call): void {
    this.#byApproval.set(approval, call);
  }

  has(approval: Hash): boolean {
    return this.#byApproval.has(approval);
  }

  /** Answers with the `tool.approved` record of this exact call, if it has one to spend. */
  spend(call: Call): Hash | undefined {
    const [approval] = [...this.#byApproval].find(([, each]) => isSameCall(each, call)) ?? [];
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
