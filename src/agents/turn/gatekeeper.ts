import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../common/errors';
import type { Call } from '../../ledger/call';
import type { GateAnswer, TurnListener } from '../contract';
import { unlessAborted } from '../step';
import type { CallBook, Entry, GateQuestion } from './call-book';

const WITHDRAWN: GateAnswer = { allow: false, reason: 'The request was withdrawn.' };

/**
 * Asks the room once for each call, however often the agent asks. An answer covers exactly the
 * call that it was given for: anything else under the same id becomes a call of its own.
 */
export class Gatekeeper {
  readonly #listener: TurnListener;
  readonly #book: CallBook;
  readonly #turn = new AbortController();

  constructor(listener: TurnListener, book: CallBook) {
    this.#listener = listener;
    this.#book = book;
  }

  get withdrawn(): AbortSignal {
    return this.#turn.signal;
  }

  async ask(entry: Entry, call: Call, signal: AbortSignal): Promise<GateAnswer> {
    const waiting = AbortSignal.any([signal, this.#turn.signal]);
    const answer = waiting.aborted ? WITHDRAWN : await this.#question(entry, call, waiting).answer;
    // Never a late allow: OpenCode runs the call even though its turn was cancelled.
    return waiting.aborted ? WITHDRAWN : answer;
  }

  withdraw(): void {
    this.#turn.abort();
  }

  #question(entry: Entry, call: Call, waiting: AbortSignal): GateQuestion {
    const known = entry.questions.find((question) => isDeepStrictEqual(question.call, call));
    if (known) {
      return known;
    }
    const isFirst = entry.questions.length === 0;
    const id = isFirst ? entry.id : this.#book.freshId(entry.id);
    if (!isFirst) {
      this.#listener.onEvent({ type: 'call', id, call });
    }
    const question: GateQuestion = {
      id,
      call,
      answer: this.#askRoom(id, call, waiting).then((answer) => {
        question.isAllowed = answer.allow;
        question.byOwner = answer.allow && answer.byOwner;
        return answer;
      }),
    };
    entry.questions.push(question);
    return question;
  }

  async #askRoom(id: string, call: Call, waiting: AbortSignal): Promise<GateAnswer> {
    try {
      return await unlessAborted(this.#listener.gate(id, call, waiting), waiting);
    } catch (error) {
      return waiting.aborted
        ? WITHDRAWN
        : { allow: false, reason: `Quipu could not judge the call: ${messageOf(error)}` };
    }
  }
}
