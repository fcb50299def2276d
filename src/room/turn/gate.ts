import type { GateAnswer } from '../../agents/contract';
import { deferred } from '../../common/deferred';
import type { Call } from '../../ledger/call';
import { describeCall } from '../../ledger/call-name';
import type { Hash } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import type { Decision } from '../../policy/finding';
import type { Answer } from '../approvals';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { folderOf } from '../team/lookup';
import type { CallRecord } from './call-recorder';
import type { TurnSetting } from './context';
import { ownerSays, type Denial } from './denials';
import { isSameCall } from './grants';

/** What the gate needs of its turn. */
export interface GateOwner {
  isStopped: () => boolean;
  onDenial: (denial: Denial) => void;
}

const GRANTED = { verdict: 'allow', rule: 'you allowed this exact call' } as const;

const ALLOWED: GateAnswer = { allow: true };
const APPROVED: GateAnswer = { allow: true, byOwner: true };
const DENIED: GateAnswer = { allow: false, reason: 'The owner denied this call.' };
const WITHDRAWN: GateAnswer = { allow: false, reason: 'The request was withdrawn.' };
const UNANSWERED: GateAnswer = { allow: false, reason: 'The owner has not answered yet.' };

/** The one path of every call in a turn: classify, record, ask if needed, answer. */
export class Gate {
  readonly #parts: RoomParts;
  readonly #setting: TurnSetting;
  readonly #owner: GateOwner;

  constructor(parts: RoomParts, setting: TurnSetting, owner: GateOwner) {
    this.#parts = parts;
    this.#setting = setting;
    this.#owner = owner;
  }

  /** No answer leaves here before its record is on disk. */
  async judge(record: CallRecord, signal: AbortSignal): Promise<GateAnswer> {
    const answer = await this.#judge(record, signal);
    record.hasPassed = answer.allow;
    return answer;
  }

  async #judge(record: CallRecord, signal: AbortSignal): Promise<GateAnswer> {
    const decision = await this.#decide(record.call);
    await this.#withdrawTwins(record.stored);
    if (record.hasEnded || this.#owner.isStopped()) {
      return WITHDRAWN;
    }
    if (decision.verdict === 'deny') {
      return this.#denyByRule(record, decision);
    }
    const approval = this.#setting.grants.spend(record.call, this.#setting.guest);
    if (decision.verdict === 'allow' || approval) {
      await classified(record, approval ? GRANTED : decision, approval);
      return approval ? APPROVED : ALLOWED;
    }
    // The request's own write covers this one.
    void classified(record, decision);
    const answer = await this.#ask(record, decision.proposals, signal);
    return answer ? this.#obey(record, answer) : UNANSWERED;
  }

  async #obey(record: CallRecord, answer: Answer): Promise<GateAnswer> {
    switch (answer.verb) {
      case 'tool.approved': {
        // Rules and files may have changed while the request was open, and no click lifts a deny.
        const decision = await this.#decide(record.call);
        return decision.verdict === 'deny' ? this.#denyByRule(record, decision) : APPROVED;
      }
      case 'tool.denied': {
        const { reason } = answer.patch;
        return reason ? this.#deny(record, ownerSays(reason), 'owner') : DENIED;
      }
      case 'tool.cancelled':
        return WITHDRAWN;
    }
  }

  #decide(call: Call): Promise<Decision> {
    const { scope, guest } = this.#setting;
    return this.#parts.permissions.decide(call, scope, guest);
  }

  async #denyByRule(record: CallRecord, decision: Decision): Promise<GateAnswer> {
    await classified(record, decision);
    const { subject, rule, advice } = decision;
    const reason = `${subject} is forbidden by ${rule}. ${advice ?? 'Do not try to get around it.'}`;
    return this.#deny(record, reason, advice ? 'advice' : 'rule');
  }

  #deny({ call }: CallRecord, reason: string, source: Denial['source']): GateAnswer {
    const folder = folderOf(this.#parts, this.#setting.scope);
    this.#owner.onDenial({ name: describeCall(call, folder), reason, source });
    return { allow: false, reason };
  }

  /** An open request that no agent waits for would otherwise run the same call a second time. */
  async #withdrawTwins(call: Call): Promise<void> {
    const { approvals, state } = this.#parts;
    const { scope } = this.#setting;
    const twins = [...state.openApprovals.values()]
      .filter((open) => open.scope === scope && !approvals.isAwaited(open.id))
      .filter((open) => isSameCall(open.call, call))
      .map(({ id }) => id);
    if (twins.length > 0) {
      await approvals.cancel(scope, 'The agent made the call again.', (id) => twins.includes(id));
    }
  }

  /** Undefined if the agent stops waiting first. The request then stays open. */
  #ask(record: CallRecord, proposals: string[], signal: AbortSignal): Promise<Answer | undefined> {
    const { approvals } = this.#parts;
    const { promise, resolve, reject } = deferred<Answer | undefined>();
    approvals.wait(record.artifact, (answer) => {
      record.head = answer.hash;
      resolve(answer);
    });
    const giveUp = (): void => {
      // An Allow that nobody waits for resumes the conversation. One that crosses with Stop must
      // not, so after a Stop the waiter stays to swallow it.
      if (!this.#owner.isStopped()) {
        approvals.release(record.artifact);
      }
      resolve(undefined);
    };
    if (signal.aborted) {
      giveUp();
    }
    signal.addEventListener('abort', giveUp, { once: true });
    const patch = { proposals, guest: this.#setting.guest };
    record.append(QUIPU, { verb: 'tool.asked', patch }).saved.catch(reject);
    return promise;
  }
}

/** The part of a decision that is recorded. */
export function patchOf(decision: Patch<'tool.classified'>): Patch<'tool.classified'> {
  const { verdict, rule, subject, advice } = decision;
  return { verdict, rule, subject, advice };
}

function classified(
  record: CallRecord,
  decision: Patch<'tool.classified'>,
  approval?: Hash,
): Promise<void> {
  const alsoCausedBy = approval ? [approval] : [];
  const patch = patchOf(decision);
  return record.append(QUIPU, { verb: 'tool.classified', patch }, { alsoCausedBy }).saved;
}
