import type { GateAnswer } from '../../agents/contract';
import { deferred } from '../../common/deferred';
import type { Call } from '../../ledger/call';
import { classify, type Decision } from '../../policy/classify';
import type { Answer } from '../approvals';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { realPath } from '../real-path';
import type { CallRecord } from './call-recorder';
import type { TurnSetting } from './context';
import { isSameCall } from './grants';

const GRANTED: Decision = { verdict: 'allow', rule: 'you allowed this exact call' };

const ANSWERS: Record<Answer['verb'], GateAnswer> = {
  'tool.approved': { allow: true },
  'tool.denied': { allow: false, reason: 'The owner denied this call.' },
  'tool.cancelled': { allow: false, reason: 'The request was withdrawn.' },
};

const UNANSWERED: GateAnswer = { allow: false, reason: 'The owner has not answered yet.' };

/** The one path of every call in a turn: classify, record, ask if needed, answer. */
export class Gate {
  readonly #parts: RoomParts;
  readonly #setting: TurnSetting;
  readonly #isStopped: () => boolean;

  constructor(parts: RoomParts, setting: TurnSetting, isStopped: () => boolean) {
    this.#parts = parts;
    this.#setting = setting;
    this.#isStopped = isStopped;
  }

  /** No answer leaves here before its record is on disk. */
  async judge(record: CallRecord, call: Call, signal: AbortSignal): Promise<GateAnswer> {
    await this.#withdrawTwins(call);
    if (record.hasEnded || this.#isStopped()) {
      return ANSWERS['tool.cancelled'];
    }
    const ruled = classify(call, { folder: this.#parts.site.folder, realPath });
    const approval = ruled.verdict === 'ask' ? this.#setting.grants.spend(call) : undefined;
    const decision = approval ? GRANTED : ruled;
    const { saved } = record.append(
      QUIPU,
      { verb: 'tool.classified', patch: decision },
      { alsoCausedBy: approval ? [approval] : [] },
    );
    if (decision.verdict === 'ask') {
      return this.#ask(record, signal);
    }
    await saved;
    return decision.verdict === 'allow' ? { allow: true } : { allow: false, reason: decision.rule };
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

  #ask(record: CallRecord, signal: AbortSignal): Promise<GateAnswer> {
    const { approvals } = this.#parts;
    const { promise, resolve, reject } = deferred<GateAnswer>();
    approvals.wait(record.artifact, (answer) => {
      record.head = answer.hash;
      resolve(ANSWERS[answer.verb]);
    });
    const giveUp = (): void => {
      // An Allow that nobody waits for resumes the conversation. One that crosses with Stop must
      // not, so after a Stop the waiter stays to swallow it.
      if (!this.#isStopped()) {
        approvals.release(record.artifact);
      }
      resolve(UNANSWERED);
    };
    if (signal.aborted) {
      giveUp();
    }
    signal.addEventListener('abort', giveUp, { once: true });
    record.append(QUIPU, { verb: 'tool.asked', patch: {} }).saved.catch(reject);
    return promise;
  }
}
