import type { GateAnswer } from '../../agents/contract';
import { deferred } from '../../common/deferred';
import type { Call } from '../../ledger/call';
import { canonicalJson } from '../../ledger/hash';
import { classify, type Decision } from '../../policy/classify';
import type { Answer } from '../approvals';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { realPath } from '../real-path';
import type { CallRecord } from './call-recorder';
import type { TurnRequest } from './context';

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
  readonly #request: TurnRequest;
  readonly #stop: AbortSignal;
  #isGrantSpent = false;

  constructor(parts: RoomParts, request: TurnRequest, stop: AbortSignal) {
    this.#parts = parts;
    this.#request = request;
    this.#stop = stop;
  }

  /** No answer leaves here before its record is on disk. */
  async judge(record: CallRecord, call: Call, signal: AbortSignal): Promise<GateAnswer> {
    const ruled = classify(call, { folder: this.#parts.site.folder, realPath });
    const isGranted = ruled.verdict === 'ask' && this.#spendGrant(call);
    const decision = isGranted ? GRANTED : ruled;
    const { saved } = record.append(
      QUIPU,
      { verb: 'tool.classified', patch: decision },
      { alsoCausedBy: isGranted ? [this.#request.cause] : [] },
    );
    if (decision.verdict === 'ask') {
      return this.#ask(record, signal);
    }
    await saved;
    return decision.verdict === 'allow' ? { allow: true } : { allow: false, reason: decision.rule };
  }

  #spendGrant(call: Call): boolean {
    const { grant } = this.#request;
    if (!grant || this.#isGrantSpent || canonicalJson(grant) !== canonicalJson(call)) {
      return false;
    }
    this.#isGrantSpent = true;
    return true;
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
      if (!this.#stop.aborted) {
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
