import type {
  CreateElicitationResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { formOf, type Form } from '../acp/form';
import type { Update } from '../acp/updates';
import type { GateAnswer } from '../contract';
import type { HookMessage } from '../types/agent-type';
import type { Turn } from './turn';

const NO_TURN: GateAnswer = { allow: false, reason: 'Quipu allows calls only during a turn.' };

type Hearer = Pick<Turn, 'onUpdate'>;

/**
 * Hands what an agent says to the running turn. Without one, calls are denied and updates are
 * dropped unless overheard, which disposes of the history that an agent replays as it resumes.
 */
export class TurnSlot {
  readonly #log: Log;
  #turn: Turn | undefined;
  #hearer: Hearer | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  async hold<Value>(turn: Turn, run: () => Promise<Value>): Promise<Value> {
    if (this.#turn) {
      throw new Error('An agent runs one turn at a time.');
    }
    this.#turn = turn;
    try {
      return await run();
    } finally {
      this.#turn = undefined;
      turn.end();
    }
  }

  /** Hands on the updates that come outside a turn while `run` lasts. Calls are still denied. */
  async overhear(hearer: Hearer, run: () => Promise<void>): Promise<void> {
    this.#hearer = hearer;
    try {
      await run();
    } finally {
      this.#hearer = undefined;
    }
  }

  onUpdate(update: Update): void {
    (this.#turn ?? this.#hearer)?.onUpdate(update);
  }

  async onRequest(
    { toolCall, options }: RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const turn = this.#turn;
    const answer = turn ? await turn.onRequest(toolCall, signal) : this.#denyStray();
    if (signal.aborted || turn?.isWithdrawn) {
      return { outcome: { outcome: 'cancelled' } };
    }
    // Never "always": the agent would stop asking, and Claude writes the rule to the repository.
    const kind = answer.allow ? 'allow_once' : 'reject_once';
    const option = options.find((offered) => offered.kind === kind);
    if (!option) {
      this.#log.warn(`The agent offered no ${kind} option, so its request was cancelled.`);
      return { outcome: { outcome: 'cancelled' } };
    }
    return { outcome: { outcome: 'selected', optionId: option.optionId } };
  }

  async onForm(params: unknown, signal: AbortSignal): Promise<CreateElicitationResponse> {
    const turn = this.#turn;
    if (!turn) {
      this.#log.warn('The agent asked a question outside a turn, which was cancelled.');
      return { action: 'cancel' };
    }
    let form: Form;
    try {
      form = formOf(params);
    } catch (error) {
      this.#log.warn(
        `The agent's question was declined, as it is not a form that Quipu can show. ${messageOf(error)}`,
      );
      return { action: 'decline' };
    }
    const answer = await turn.onForm(form, signal);
    return answer.action === 'accept' ? { action: 'accept', content: answer.values } : answer;
  }

  async onHook(message: HookMessage, signal: AbortSignal): Promise<GateAnswer> {
    if (message.type === 'ran') {
      this.#turn?.onRan(message);
      return { allow: true };
    }
    return this.#turn ? this.#turn.onHook(message, signal) : this.#denyStray();
  }

  #denyStray(): GateAnswer {
    this.#log.warn('The agent asked for a call outside a turn, which was denied.');
    return NO_TURN;
  }
}
